find_package(Boost 1.81 REQUIRED)

add_subdirectory(apps)
add_subdirectory(views)

add_library(pulsegrid_server STATIC
  accounts.cpp
  address.cpp
  database.cpp
  describe.cpp
  dispatcher.cpp
  fit.cpp
  hosts.cpp
  http.cpp
  http_server.cpp
  input_store.cpp
  json_output.cpp
  lifecycle.cpp
  project.cpp
  results.cpp
  routes.cpp
  scheduler.cpp
  schema.cpp
  secrets.cpp
  serve.cpp
  status.cpp
  submit.cpp
  task_files.cpp
  text_output.cpp
  uploads.cpp
  validator.cpp)
target_link_libraries(pulsegrid_server PUBLIC pulsegrid_protocol pulsegrid_sqlite PRIVATE Boost::headers)
# GCC warns of its coroutine frames when the file is included by another.
set_source_files_properties(http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(pulsegrid-server main.cpp)
target_link_libraries(pulsegrid-server PRIVATE pulsegrid_server)
