add_executable(pulsegrid
  bank_command.cpp
  bank_summary.cpp
  compare_command.cpp
  main.cpp
  prepare_command.cpp
  progress_bar.cpp
  replay_command.cpp
  report_command.cpp
  search_command.cpp
  simulate_command.cpp)
target_link_libraries(pulsegrid PRIVATE pulsegrid_bank pulsegrid_filterbank pulsegrid_fold pulsegrid_run)
