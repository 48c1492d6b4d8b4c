# Debian's static archive of the API has no symbols, so ask for the shared libraries by their full names.
find_library(BOINC_API_LIBRARY libboinc_api.so REQUIRED)
find_library(BOINC_LIBRARY libboinc.so REQUIRED)
find_path(BOINC_INCLUDE_DIR boinc/boinc_api.h REQUIRED)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET GLOBAL libdw)

add_library(pulsegrid_hang_watch STATIC hang_watch.cpp)
target_link_libraries(pulsegrid_hang_watch PUBLIC pulsegrid_common)

add_executable(pulsegrid-wrapper
  app_run.cpp
  boinc_host.cpp
  crash_report.cpp
  device_picker.cpp
  doctor.cpp
  driver_diagnosis.cpp
  installed_drivers.cpp
  ladder.cpp
  machine_diagnosis.cpp
  main.cpp
  probe.cpp
  recovery.cpp
  signal_queue.cpp
  soft_links.cpp
  stack_trace.cpp
  standalone_host.cpp
  supervisor.cpp
  system_files.cpp)
target_include_directories(pulsegrid-wrapper SYSTEM PRIVATE ${BOINC_INCLUDE_DIR})
target_link_libraries(pulsegrid-wrapper PRIVATE pulsegrid_hang_watch PkgConfig::LIBDW ${BOINC_API_LIBRARY} ${BOINC_LIBRARY})
