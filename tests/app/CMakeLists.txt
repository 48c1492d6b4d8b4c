pkg_check_modules(DOUBLE_FFTW REQUIRED IMPORTED_TARGET fftw3)
find_package(GSL REQUIRED)
find_package(ZLIB REQUIRED)
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind REQUIRED)

# Unlike the tests, this is optimised: the reference search is brute force.
add_library(pulsegrid_trials STATIC support/reference.cpp support/trial.cpp)
target_link_libraries(pulsegrid_trials PUBLIC pulsegrid_search PRIVATE GSL::gsl PkgConfig::DOUBLE_FFTW)

pulsegrid_add_tests(app_unit_tests
  SOURCES units/candidates_test.cpp units/checkpoint_file_test.cpp units/demodulation_test.cpp
          units/harmonics_test.cpp units/running_median_test.cpp units/series_file_test.cpp units/shape_test.cpp
          units/tables_test.cpp
  LIBRARIES pulsegrid_io pulsegrid_trials ZLIB::ZLIB)

# It needs no other file, so it can be copied to a machine with a GPU; see support/environment.hpp.
pulsegrid_add_tests(backend_tests
  SOURCES backends/cpu_backend_test.cpp backends/every_backend_test.cpp backends/opencl_backends_test.cpp
  LIBRARIES pulsegrid_run pulsegrid_trials)

add_library(counting_layer MODULE program/counting_layer.cpp)
target_compile_options(counting_layer PRIVATE -fno-sanitize=all)
target_link_options(counting_layer PRIVATE -fno-sanitize=all)

pulsegrid_add_tests(app_tests
  SOURCES program/app_fixture.cpp program/bad_input_test.cpp program/bundle_test.cpp program/drivers_test.cpp
          program/known_cases_test.cpp program/paced_app.cpp program/restart_test.cpp
  LIBRARIES pulsegrid_io pulsegrid_trials
  PROGRAMS pulsegrid-app counting_layer)
target_compile_definitions(app_tests PRIVATE
  COUNTING_LAYER="$<TARGET_FILE:counting_layer>"
  FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
  OCLGRIND_DRIVER="${OCLGRIND_DRIVER}")

add_subdirectory(bank)
add_subdirectory(filterbank)
add_subdirectory(tool)
