if(NOT PULSEGRID_BUNDLE)
  return()
endif()

pulsegrid_add_tests(stock_client_tests
  SOURCES boinc_server_test.cpp bundle_test.cpp manual_test.cpp publishing_test.cpp stock_client.cpp stock_client_test.cpp
  LIBRARIES pulsegrid_client pulsegrid_fake_drivers pulsegrid_server_apps
  PROGRAMS app_bundle pulsegrid pulsegrid-app pulsegrid-client pulsegrid-server pulsegrid-validate pulsegrid-wrapper)
target_compile_definitions(stock_client_tests PRIVATE
  PULSEGRID_BOINC_MESSAGES="${CMAKE_CURRENT_SOURCE_DIR}/boinc_server" PULSEGRID_BUILD_DIR="${PROJECT_BINARY_DIR}")
