# The scheduler files each failure under its signature, so this part knows nothing of the database.
add_library(pulsegrid_traces STATIC privacy.cpp trace.cpp)
target_link_libraries(pulsegrid_traces PUBLIC pulsegrid_common)
# std::regex is slow to compile, so it is compiled once.
set_target_properties(pulsegrid_traces PROPERTIES UNITY_BUILD ON)
