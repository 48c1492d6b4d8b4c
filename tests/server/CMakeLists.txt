add_library(pulsegrid_server_load STATIC load/crowd.cpp load/survey.cpp load/wire.cpp)
target_link_libraries(pulsegrid_server_load PUBLIC pulsegrid_server)
set_target_properties(pulsegrid_server_load PROPERTIES UNITY_BUILD ON)

add_executable(benchmark-server load/main.cpp)
target_link_libraries(benchmark-server PRIVATE pulsegrid_server_load)
add_dependencies(benchmark-server pulsegrid-server)
# Beside the program that it starts.
set_target_properties(benchmark-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

