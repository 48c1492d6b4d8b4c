add_library(pulsegrid_fold STATIC
  folding.cpp
  refinement.cpp
  spectrum.cpp)
target_link_libraries(pulsegrid_fold PUBLIC pulsegrid_search PRIVATE GSL::gsl PkgConfig::FFTW)
