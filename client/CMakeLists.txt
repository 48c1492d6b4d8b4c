find_package(Boost 1.81 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(tomlplusplus REQUIRED)

add_library(pulsegrid_client STATIC
  account_key.cpp
  assignment.cpp
  attach.cpp
  background_command.cpp
  backoff.cpp
  channels.cpp
  cleanup.cpp
  command_line.cpp
  commands.cpp
  control_socket.cpp
  curl_transfer.cpp
  curl_transport.cpp
  daemon.cpp
  data_folder.cpp
  demand.cpp
  disk_room.cpp
  download.cpp
  event_loop.cpp
  governor.cpp
  idleness.cpp
  machine.cpp
  mapped_file.cpp
  membership.cpp
  prober.cpp
  run_command.cpp
  run_ending.cpp
  runner.cpp
  scheduler_calls.cpp
  scheduler_reply.cpp
  scheduler_request.cpp
  sensors.cpp
  settings.cpp
  settings_file.cpp
  slot.cpp
  status.cpp
  status_text.cpp
  store.cpp
  transfers.cpp
  transitions.cpp
  web_address.cpp
  wrapper_run.cpp)
target_link_libraries(pulsegrid_client
  PUBLIC pulsegrid_protocol
  PRIVATE pulsegrid_sqlite Boost::headers CURL::libcurl tomlplusplus::tomlplusplus)

add_executable(pulsegrid-client main.cpp)
target_link_libraries(pulsegrid-client PRIVATE pulsegrid_client)
add_dependencies(pulsegrid-client pulsegrid-wrapper)
