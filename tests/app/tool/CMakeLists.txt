pulsegrid_add_tests(tool_tests
  SOURCES report_test.cpp search_test.cpp
  LIBRARIES pulsegrid_fold pulsegrid_io
  PROGRAMS pulsegrid)
