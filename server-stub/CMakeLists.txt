find_package(Boost 1.81 REQUIRED)
find_package(SQLite3 REQUIRED)

# What every part of the server stands on.
add_library(pulsegrid_server_store STATIC
  http/address.cpp
  http/http.cpp
  store/backup.cpp
  store/database.cpp
  store/input_store.cpp
  store/names.cpp
  store/project.cpp
  store/schema.cpp
  store/work_files.cpp)
target_link_libraries(pulsegrid_server_store PUBLIC pulsegrid_protocol pulsegrid_sqlite PRIVATE SQLite::SQLite3)

add_subdirectory(apps)
add_subdirectory(views)

add_library(pulsegrid_server STATIC
  http/http_server.cpp
  scheduling/dispatcher.cpp
  scheduling/fit.cpp
  scheduling/picker.cpp
  scheduling/scheduler.cpp
  scheduling/task_files.cpp
  service/calls.cpp
  service/guards.cpp
  service/serve.cpp
  service/service.cpp
  submission/batches.cpp
  submission/enqueue.cpp
  submission/inputs.cpp
  submission/plan.cpp
  submission/receipt.cpp
  submission/submit.cpp
  submission/workspace.cpp
  validation/failures.cpp
  validation/lifecycle.cpp
  validation/merge.cpp
  validation/plausibility.cpp
  validation/reports.cpp
  validation/review.cpp
  validation/template_index.cpp
  validation/uploads.cpp
  validation/validator.cpp
  volunteers/accounts.cpp
  volunteers/bans.cpp
  volunteers/hosts.cpp
  volunteers/secrets.cpp
  volunteers/standing.cpp)
target_link_libraries(pulsegrid_server
  PUBLIC pulsegrid_server_apps pulsegrid_server_store pulsegrid_views PRIVATE Boost::headers)
# GCC warns of its coroutine frames when the file is included by another.
set_source_files_properties(http/http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(pulsegrid-server
  boinc/boinc_project.cpp
  boinc/command.cpp
  boinc/create_work.cpp
  commands/batch_commands.cpp
  commands/project_commands.cpp
  commands/volunteer_commands.cpp
  main.cpp)
target_link_libraries(pulsegrid-server PRIVATE pulsegrid_server)

# Their headers cost more than their code does.
set_target_properties(pulsegrid_server pulsegrid-server PROPERTIES UNITY_BUILD ON)
