add_library(pulsegrid_common STATIC
  app_interface/app_reports.cpp
  app_interface/boinc_gpus.cpp
  app_interface/device_choice.cpp
  app_interface/device_probe.cpp
  app_interface/search_flags.cpp
  disk_cache.cpp
  error.cpp
  files.cpp
  folder_lock.cpp
  hash.cpp
  manual.cpp
  process.cpp
  program.cpp
  random.cpp
  search/bank_file.cpp
  search/number_table.cpp
  search/result_compare.cpp
  search/result_file.cpp
  search/significance.cpp
  search/task_folder.cpp
  sifting/candidate_output.cpp
  sifting/detection.cpp
  sifting/fundamental.cpp
  sifting/sifting.cpp
  stop_signals.cpp
  system_state.cpp
  text.cpp
  wording.cpp)
target_include_directories(pulsegrid_common PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(pulsegrid_common PUBLIC PULSEGRID_VERSION="${PROJECT_VERSION}")
# OpenSSL's newer way to a hash would bring all of its algorithms, 4 MB, into each program of the app bundle.
target_compile_definitions(pulsegrid_common PRIVATE OPENSSL_SUPPRESS_DEPRECATED)
target_link_libraries(pulsegrid_common
  PUBLIC CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto spdlog::spdlog Threads::Threads)

add_subdirectory(plot)
add_subdirectory(protocol)
add_subdirectory(sqlite)
