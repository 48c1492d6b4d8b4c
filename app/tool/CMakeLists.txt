add_library(pulsegrid_tool STATIC
  progress_bar.cpp
  report/page.cpp
  report/plots.cpp
  report/portrait.cpp
  report/timing.cpp
  search/findings.cpp
  search/plan.cpp
  search/recording.cpp
  search/recording_search.cpp
  search/search_files.cpp)
pulsegrid_embed(pulsegrid_tool report/report.html)
target_link_libraries(pulsegrid_tool PUBLIC pulsegrid_bank pulsegrid_filterbank pulsegrid_fold pulsegrid_run
                                     PRIVATE pulsegrid_plot)

add_executable(pulsegrid
  bank_command.cpp
  bank_summary.cpp
  compare_command.cpp
  main.cpp
  prepare_command.cpp
  replay_command.cpp
  report_command.cpp
  search_command.cpp
  simulate_command.cpp)
target_link_libraries(pulsegrid PRIVATE pulsegrid_tool)
