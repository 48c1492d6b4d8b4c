find_package(benchmark REQUIRED)
find_package(GSL REQUIRED)

# Unlike the tests, this is optimised: it draws millions of samples.
add_library(pulsegrid_recordings STATIC recording.cpp)
target_link_libraries(pulsegrid_recordings PUBLIC pulsegrid_filterbank PRIVATE GSL::gsl)

pulsegrid_add_tests(filterbank_tests
  SOURCES dedisperse_test.cpp mask_test.cpp series_formats_test.cpp
  LIBRARIES pulsegrid_recordings
  PROGRAMS pulsegrid)

add_executable(benchmark-filterbank filterbank_benchmark.cpp)
set_target_properties(benchmark-filterbank PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(benchmark-filterbank PRIVATE pulsegrid_recordings benchmark::benchmark)
add_dependencies(benchmark-filterbank pulsegrid)
