pulsegrid_add_tests(wrapper_tests
  SOURCES boinc_test.cpp campaign_test.cpp candidate_audit_test.cpp diagnosis_test.cpp doctor_test.cpp
          fault_test.cpp hang_watch_test.cpp real_app_test.cpp standalone_test.cpp
  LIBRARIES pulsegrid_client pulsegrid_fake_drivers pulsegrid_hang_watch pulsegrid_opencl
  PROGRAMS pulsegrid pulsegrid-app pulsegrid-wrapper)
target_compile_definitions(wrapper_tests PRIVATE PULSEGRID_SPLIT_SYMBOLS="${PROJECT_SOURCE_DIR}/packaging/bundle/split_symbols.sh")
