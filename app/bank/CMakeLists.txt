add_library(pulsegrid_bank STATIC
  bank.cpp
  coverage.cpp
  neighbours.cpp
  phase_space.cpp
  placement.cpp
  region.cpp
  relaxation.cpp
  search_cost.cpp
  signals.cpp
  survey.cpp)
target_link_libraries(pulsegrid_bank PUBLIC pulsegrid_search GSL::gsl)
