find_package(GSL REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)

pulsegrid_add_tests(fuzz_tests
  SOURCES limits_test.cpp replay_test.cpp seeds.cpp targets.cpp
  LIBRARIES pulsegrid_protocol pulsegrid_recordings ZLIB::ZLIB
  PROGRAMS pulsegrid pulsegrid-app pulsegrid-server)
target_compile_definitions(fuzz_tests PRIVATE PULSEGRID_FOUND_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/found")

if(PULSEGRID_SANITIZE STREQUAL fuzz)
  # Only the parsers are compiled: the rest of their libraries would take minutes more.
  file(GLOB parsers ${PROJECT_SOURCE_DIR}/app/io/*.cpp ${PROJECT_SOURCE_DIR}/common/protocol/*.cpp)
  list(FILTER parsers EXCLUDE REGEX list_flags)
  foreach(name IN ITEMS error files hash search/bank_file search/number_table search/result_file text)
    list(APPEND parsers ${PROJECT_SOURCE_DIR}/common/${name}.cpp)
  endforeach()
  add_executable(pulsegrid-fuzz fuzzer.cpp seeds.cpp targets.cpp ../app/filterbank/recording.cpp
                                ${PROJECT_SOURCE_DIR}/app/filterbank/filterbank_file.cpp ${parsers})
  target_include_directories(pulsegrid-fuzz PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(pulsegrid-fuzz PRIVATE OPENSSL_SUPPRESS_DEPRECATED)
  target_link_options(pulsegrid-fuzz PRIVATE -fsanitize=fuzzer)
  target_link_libraries(pulsegrid-fuzz PRIVATE GSL::gsl OpenSSL::Crypto pugixml::pugixml spdlog::spdlog ZLIB::ZLIB)
endif()
