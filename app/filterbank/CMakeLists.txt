add_library(pulsegrid_filterbank STATIC
  bursts.cpp
  channel_survey.cpp
  dedisperse.cpp
  dm_plan.cpp
  filterbank_file.cpp
  filterbank_flags.cpp
  growing_series.cpp
  level_reader.cpp
  mask.cpp
  row_kernels.cpp
  stretches.cpp
  sub_bands.cpp)
# Highway includes this file again for every target, and its transposition needs vectors of 16 bytes.
set_source_files_properties(row_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS HWY_BROKEN_EMU128=0)
target_link_libraries(pulsegrid_filterbank PUBLIC pulsegrid_io PRIVATE GSL::gsl PkgConfig::HIGHWAY)
