find_package(GSL REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3f)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)

# Whole-array loops are left to the compiler's vectoriser, which at -O2 would pass most of them over.
add_compile_options(-fno-math-errno $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)

add_library(pulsegrid_search STATIC
  search/candidates.cpp
  search/demodulation.cpp
  search/harmonics.cpp
  search/observation.cpp
  search/parallel.cpp
  search/running_median.cpp
  search/screen.cpp
  search/shape.cpp
  search/simulation.cpp)
target_link_libraries(pulsegrid_search PUBLIC pulsegrid_common PRIVATE GSL::gsl)

add_subdirectory(io)

add_library(pulsegrid_transform STATIC
  transform/butterfly_writer.cpp
  transform/fused_plan.cpp
  transform/fused_planner.cpp)
target_include_directories(pulsegrid_transform PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(pulsegrid_transform PUBLIC fmt::fmt)

add_executable(write_butterflies cpu/write_butterflies.cpp)
target_link_libraries(write_butterflies PRIVATE pulsegrid_transform)
set_target_properties(write_butterflies PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT generated/butterflies.inc COMMAND write_butterflies generated/butterflies.inc
                   DEPENDS write_butterflies)

add_library(pulsegrid_cpu STATIC
  cpu/cpu_backend.cpp
  cpu/find_hits.cpp
  cpu/plan.cpp
  cpu/resample.cpp
  cpu/transform.cpp
  cpu/whitening.cpp
  cpu/workspace.cpp
  generated/butterflies.inc)
target_include_directories(pulsegrid_cpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Highway includes each of these files again for every target, so they cannot share a unit.
set_source_files_properties(cpu/find_hits.cpp cpu/resample.cpp cpu/transform.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The steps need vectors of at least four lanes, so processors without SSSE3 get Highway's emulated ones.
target_compile_definitions(pulsegrid_cpu PUBLIC HWY_BROKEN_EMU128=0)
target_link_libraries(pulsegrid_cpu PUBLIC pulsegrid_search PkgConfig::HIGHWAY fftw3f_threads PkgConfig::FFTW)

# It needs OpenCL's and clFFT's headers only: both libraries are opened at run time.
add_library(pulsegrid_opencl STATIC
  opencl/audit/candidate_audit.cpp
  opencl/audit/fourier_sum.cpp
  opencl/audit/receipts.cpp
  opencl/audit/whitening_audit.cpp
  opencl/clfft_backend.cpp
  opencl/fused/fused_backend.cpp
  opencl/fused/fused_layout.cpp
  opencl/fused/fused_pipeline.cpp
  opencl/fused/fused_sources.cpp
  opencl/fused/tuning.cpp
  opencl/rounds.cpp
  opencl/runtime/api.cpp
  opencl/runtime/card_identity.cpp
  opencl/runtime/device.cpp
  opencl/runtime/discovery.cpp
  opencl/runtime/driver.cpp
  opencl/runtime/late_binding.cpp
  opencl/runtime/source.cpp)
target_link_libraries(pulsegrid_opencl PUBLIC pulsegrid_cpu pulsegrid_transform PRIVATE pulsegrid_kernels ${CMAKE_DL_LIBS})

add_library(pulsegrid_run STATIC
  run/backends.cpp
  run/crash_recorder.cpp
  run/exit_guard.cpp
  run/outputs.cpp
  run/runner.cpp
  run/self_test.cpp
  run/work_unit.cpp)
target_link_libraries(pulsegrid_run PUBLIC pulsegrid_cpu pulsegrid_io pulsegrid_opencl)

add_executable(pulsegrid-app main.cpp)
target_link_libraries(pulsegrid-app PRIVATE pulsegrid_run)

add_subdirectory(bank)
add_subdirectory(filterbank)
add_subdirectory(fold)
add_subdirectory(tool)
