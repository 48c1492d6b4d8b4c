add_library(pulsegrid_bank INTERFACE)
