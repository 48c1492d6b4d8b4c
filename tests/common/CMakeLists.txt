pulsegrid_add_tests(common_tests
  SOURCES files_test.cpp hash_test.cpp process_test.cpp result_compare_test.cpp result_file_test.cpp
          search_flags_test.cpp sifting_test.cpp text_test.cpp)

add_subdirectory(protocol)
