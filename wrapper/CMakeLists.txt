# Debian's static archive of the API has no symbols, so ask for the shared libraries by their full names.
find_library(BOINC_API_LIBRARY libboinc_api.so REQUIRED)
find_library(BOINC_LIBRARY libboinc.so REQUIRED)
find_path(BOINC_INCLUDE_DIR boinc/boinc_api.h REQUIRED)

add_executable(pulsegrid-wrapper
  app_run.cpp
  boinc_host.cpp
  doctor.cpp
  main.cpp
  probe.cpp
  retry_policy.cpp
  signal_queue.cpp
  soft_links.cpp
  standalone_host.cpp
  supervisor.cpp)
target_include_directories(pulsegrid-wrapper SYSTEM PRIVATE ${BOINC_INCLUDE_DIR})
target_link_libraries(pulsegrid-wrapper PRIVATE pulsegrid_common ${BOINC_API_LIBRARY} ${BOINC_LIBRARY})
