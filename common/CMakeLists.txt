add_library(pulsegrid_common STATIC
  app_reports.cpp
  bank_file.cpp
  boinc_gpus.cpp
  candidate_output.cpp
  detection.cpp
  device_choice.cpp
  device_probe.cpp
  disk_cache.cpp
  error.cpp
  files.cpp
  fundamental.cpp
  hash.cpp
  manual.cpp
  number_table.cpp
  process.cpp
  program.cpp
  random.cpp
  result_compare.cpp
  result_file.cpp
  search_flags.cpp
  sifting.cpp
  significance.cpp
  task_folder.cpp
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
