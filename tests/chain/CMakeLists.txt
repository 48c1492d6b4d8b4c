pulsegrid_add_tests(chain_tests
  SOURCES chain_test.cpp cutting_relay.cpp ordeal_test.cpp trace_test.cpp ../support/loopback_server.cpp
  LIBRARIES pulsegrid_fake_drivers pulsegrid_traces
  PROGRAMS pulsegrid pulsegrid-app pulsegrid-client pulsegrid-server pulsegrid-wrapper)

add_test(NAME Chain.Demo COMMAND ${PROJECT_SOURCE_DIR}/packaging/demo.sh ${PROJECT_BINARY_DIR}/bin)
