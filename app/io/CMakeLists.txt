add_library(pulsegrid_io STATIC
  brp_series.cpp
  checkpoint_file.cpp
  gzip_reader.cpp
  inf_file.cpp
  list_flags.cpp
  presto_series.cpp
  series_file.cpp
  sigproc_header.cpp
  sigproc_samples.cpp
  tim_series.cpp
  zap_file.cpp)
target_link_libraries(pulsegrid_io PUBLIC pulsegrid_search PRIVATE ZLIB::ZLIB)
