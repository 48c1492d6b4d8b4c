pulsegrid_add_tests(wrapper_tests
  SOURCES boinc_test.cpp doctor_test.cpp real_app_test.cpp standalone_test.cpp
  LIBRARIES pulsegrid_client
  PROGRAMS pulsegrid pulsegrid-app pulsegrid-wrapper)
