if(NOT PULSEGRID_BUNDLE)
  return()
endif()

pulsegrid_add_tests(stock_client_tests
  SOURCES bundle_test.cpp publishing_test.cpp stock_client.cpp stock_client_test.cpp
  LIBRARIES pulsegrid_fake_drivers pulsegrid_server_apps
  PROGRAMS app_bundle pulsegrid pulsegrid-app pulsegrid-client pulsegrid-server pulsegrid-wrapper)
target_compile_definitions(stock_client_tests PRIVATE PULSEGRID_BUILD_DIR="${PROJECT_BINARY_DIR}")
