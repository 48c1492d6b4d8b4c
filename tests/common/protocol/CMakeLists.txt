pulsegrid_add_tests(protocol_tests
  SOURCES captures_test.cpp round_trip_test.cpp syntax_test.cpp
  LIBRARIES pulsegrid_protocol)
