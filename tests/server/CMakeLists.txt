pulsegrid_add_tests(server_tests
  SOURCES accounts_test.cpp admin_test.cpp http_test.cpp scheduling_test.cpp validation_test.cpp
  LIBRARIES pulsegrid_server
  PROGRAMS pulsegrid-server)
