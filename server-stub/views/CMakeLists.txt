# The scheduler files each failure under its signature, so this part knows nothing of the database.
add_library(pulsegrid_traces STATIC privacy.cpp trace.cpp)
target_link_libraries(pulsegrid_traces PUBLIC pulsegrid_common)
# std::regex is slow to compile, so it is compiled once.
set_target_properties(pulsegrid_traces PROPERTIES UNITY_BUILD ON)

add_library(pulsegrid_views STATIC
  census.cpp
  commands.cpp
  csv_output.cpp
  failures.cpp
  json_output.cpp
  metrics.cpp
  page/front_page.cpp
  page/plots.cpp
  pages.cpp
  progress.cpp
  ranking.cpp
  result_files.cpp
  results.cpp
  status.cpp
  task_export.cpp
  text_output.cpp)
pulsegrid_embed(pulsegrid_views page/icon.svg page/index.html page/style.css)
target_link_libraries(pulsegrid_views PUBLIC pulsegrid_server_store pulsegrid_traces
  PRIVATE pulsegrid_plot pulsegrid_server_apps)
set_target_properties(pulsegrid_views PROPERTIES UNITY_BUILD ON)
