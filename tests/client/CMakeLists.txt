pulsegrid_add_tests(client_tests
  SOURCES assignment_test.cpp commands_test.cpp idleness_test.cpp limits_test.cpp recovery_test.cpp
          scheduler_calls_test.cpp task_life_test.cpp transport_test.cpp
          fake_project.cpp ../support/loopback_server.cpp
  LIBRARIES pulsegrid_client pulsegrid_sqlite
  PROGRAMS pulsegrid-client)
