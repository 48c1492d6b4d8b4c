add_library(pulsegrid_server_apps STATIC
  bundle.cpp
  catalog.cpp
  commands.cpp
  publish.cpp
  release.cpp
  signature.cpp)
target_link_libraries(pulsegrid_server_apps PUBLIC pulsegrid_protocol)
