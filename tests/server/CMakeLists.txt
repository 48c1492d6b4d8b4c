add_library(pulsegrid_server_load STATIC load/crowd.cpp load/survey.cpp load/wire.cpp)
target_link_libraries(pulsegrid_server_load PUBLIC pulsegrid_server)
set_target_properties(pulsegrid_server_load PROPERTIES UNITY_BUILD ON)

add_executable(benchmark-server load/main.cpp)
target_link_libraries(benchmark-server PRIVATE pulsegrid_server_load)
add_dependencies(benchmark-server pulsegrid-server)
# Beside the program that it starts.
set_target_properties(benchmark-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

pulsegrid_add_tests(server_tests
  SOURCES accounts_test.cpp admin_test.cpp captures_test.cpp crash_test.cpp http_test.cpp scheduling_test.cpp
          slices_test.cpp submit_test.cpp trust_test.cpp uploads_test.cpp validation_test.cpp
  LIBRARIES pulsegrid_server_load
  PROGRAMS pulsegrid pulsegrid-app pulsegrid-server)

add_subdirectory(views)
