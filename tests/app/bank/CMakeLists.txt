pulsegrid_add_tests(bank_tests
  SOURCES bank_command_test.cpp bank_test.cpp coverage_test.cpp phase_space_test.cpp
  LIBRARIES pulsegrid_bank pulsegrid_cpu nlohmann_json::nlohmann_json
  PROGRAMS pulsegrid)

add_executable(benchmark-bank bank_benchmark.cpp)
set_target_properties(benchmark-bank PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(benchmark-bank PRIVATE pulsegrid_bank pulsegrid_workloads)
