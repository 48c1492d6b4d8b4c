find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# Any test that starts the app may load a driver, whose cache must not be the user's.
file(CONFIGURE OUTPUT private_cache.cmake CONTENT [[set(ENV{XDG_CACHE_HOME} "@CMAKE_CURRENT_BINARY_DIR@/cache")]] @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/private_cache.cmake)

add_library(pulsegrid_test_support STATIC support/support.cpp)
target_compile_definitions(pulsegrid_test_support PRIVATE
  PULSEGRID_BIN_DIR="${PROJECT_BINARY_DIR}/bin" PULSEGRID_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(pulsegrid_test_support PUBLIC pulsegrid_common GTest::gmock GTest::gtest_main rapidcheck)
target_compile_definitions(pulsegrid_test_support PUBLIC $<$<BOOL:${PULSEGRID_SANITIZE}>:PULSEGRID_SANITIZED>)
# Test code is not worth the optimiser's time; the code under test keeps its own flags.
target_compile_options(pulsegrid_test_support PUBLIC -O0)

# pulsegrid_add_tests(NAME SOURCES file... [LIBRARIES target...] [PROGRAMS target...])
# PROGRAMS are the executables that the tests run. The sources compile as one unit, since GoogleTest's headers
# cost more than the tests do: names in their anonymous namespaces must differ.
function(pulsegrid_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;PROGRAMS")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  target_link_libraries(${name} PRIVATE pulsegrid_test_support ${arg_LIBRARIES})
  if(arg_PROGRAMS)
    add_dependencies(${name} ${arg_PROGRAMS})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600 LABELS ${name})
endfunction()

add_subdirectory(support/fake_driver)
add_subdirectory(common)
add_subdirectory(app)
add_subdirectory(fuzz)
add_subdirectory(wrapper)
add_subdirectory(client)
add_subdirectory(server)
add_subdirectory(chain)
add_subdirectory(packaging)
add_subdirectory(benchmarks)
