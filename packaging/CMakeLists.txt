option(PULSEGRID_BUNDLE "Make the app bundle for BOINC clients, which needs Debian or Ubuntu" ON)
if(PULSEGRID_BUNDLE)
  add_subdirectory(bundle)
endif()
