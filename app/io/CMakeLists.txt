add_library(pulsegrid_io STATIC
  checkpoint_file.cpp
  series_file.cpp
  zap_file.cpp)
target_link_libraries(pulsegrid_io PUBLIC pulsegrid_search PRIVATE ZLIB::ZLIB)
