# Debian's static archive of the API has no symbols, so ask for the shared libraries by their full names.
find_library(BOINC_API_LIBRARY libboinc_api.so REQUIRED)
find_library(BOINC_LIBRARY libboinc.so REQUIRED)
find_path(BOINC_INCLUDE_DIR boinc/boinc_api.h REQUIRED)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET GLOBAL libdw)

add_library(pulsegrid_hang_watch STATIC supervision/hang_watch.cpp)
target_link_libraries(pulsegrid_hang_watch PUBLIC pulsegrid_common)

add_executable(pulsegrid-wrapper
  crashes/crash_report.cpp
  crashes/stack_trace.cpp
  drivers/device_picker.cpp
  drivers/doctor.cpp
  drivers/driver_diagnosis.cpp
  drivers/installed_drivers.cpp
  drivers/machine_diagnosis.cpp
  drivers/probe.cpp
  drivers/system_files.cpp
  hosts/boinc_host.cpp
  hosts/soft_links.cpp
  hosts/standalone_host.cpp
  main.cpp
  supervision/app_run.cpp
  supervision/ladder.cpp
  supervision/recovery.cpp
  supervision/signal_queue.cpp
  supervision/supervisor.cpp)
target_include_directories(pulsegrid-wrapper SYSTEM PRIVATE ${BOINC_INCLUDE_DIR})
target_link_libraries(pulsegrid-wrapper PRIVATE pulsegrid_hang_watch PkgConfig::LIBDW ${BOINC_API_LIBRARY} ${BOINC_LIBRARY})
