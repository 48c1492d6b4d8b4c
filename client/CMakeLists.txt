find_package(Boost 1.81 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(tomlplusplus REQUIRED)

add_library(pulsegrid_client STATIC
  commands/attach.cpp
  commands/commands.cpp
  commands/run_command.cpp
  commands/status_text.cpp
  daemon/control_socket.cpp
  daemon/daemon.cpp
  daemon/event_loop.cpp
  daemon/idleness.cpp
  daemon/membership.cpp
  daemon/status.cpp
  daemon/transitions.cpp
  limits/disk_room.cpp
  limits/governor.cpp
  limits/settings.cpp
  limits/settings_file.cpp
  machine/activity.cpp
  machine/background_command.cpp
  machine/battery.cpp
  machine/machine.cpp
  machine/prober.cpp
  machine/thermometers.cpp
  running/channels.cpp
  running/mapped_file.cpp
  running/run_ending.cpp
  running/runner.cpp
  running/slot.cpp
  running/wrapper_run.cpp
  scheduler/assignment.cpp
  scheduler/command_line.cpp
  scheduler/demand.cpp
  scheduler/scheduler_calls.cpp
  scheduler/scheduler_reply.cpp
  scheduler/scheduler_request.cpp
  store/account_key.cpp
  store/backoff.cpp
  store/cleanup.cpp
  store/data_folder.cpp
  store/store.cpp
  transfers/curl_transfer.cpp
  transfers/curl_transport.cpp
  transfers/download.cpp
  transfers/transfers.cpp
  transfers/web_address.cpp)
target_link_libraries(pulsegrid_client
  PUBLIC pulsegrid_protocol
  PRIVATE pulsegrid_sqlite Boost::headers CURL::libcurl tomlplusplus::tomlplusplus)

add_executable(pulsegrid-client main.cpp)
target_link_libraries(pulsegrid-client PRIVATE pulsegrid_client)
add_dependencies(pulsegrid-client pulsegrid-wrapper)
