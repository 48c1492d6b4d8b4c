find_package(benchmark REQUIRED)
find_package(CUDAToolkit QUIET)

# Beside the programs that they start.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(pulsegrid_workloads STATIC whole_runs.cpp workload.cpp)
target_compile_definitions(pulsegrid_workloads PRIVATE PULSEGRID_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(pulsegrid_workloads PUBLIC pulsegrid_run benchmark::benchmark)
add_dependencies(pulsegrid_workloads pulsegrid-app pulsegrid-wrapper)

add_executable(benchmark-cpu cpu_benchmark.cpp)
target_link_libraries(benchmark-cpu PRIVATE pulsegrid_workloads)

add_executable(benchmark-sensitivity sensitivity_benchmark.cpp)
target_link_libraries(benchmark-sensitivity PRIVATE pulsegrid_bank pulsegrid_fold pulsegrid_io)
add_dependencies(benchmark-sensitivity pulsegrid)

if(TARGET CUDA::cufft)
  add_executable(benchmark-gpu gpu_benchmark.cpp)
  target_link_libraries(benchmark-gpu PRIVATE pulsegrid_workloads CUDA::cufft CUDA::cudart)
endif()
