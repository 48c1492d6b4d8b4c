find_package(Boost 1.81 REQUIRED)

# What every part of the server stands on.
add_library(pulsegrid_server_store STATIC
  http/address.cpp
  http/http.cpp
  store/database.cpp
  store/input_store.cpp
  store/names.cpp
  store/project.cpp
  store/schema.cpp
  store/work_files.cpp)
target_link_libraries(pulsegrid_server_store PUBLIC pulsegrid_protocol pulsegrid_sqlite)

add_subdirectory(apps)
add_subdirectory(views)

add_library(pulsegrid_server STATIC
  http/http_server.cpp
  scheduling/dispatcher.cpp
  scheduling/fit.cpp
  scheduling/scheduler.cpp
  scheduling/task_files.cpp
  service/routes.cpp
  service/serve.cpp
  submission/describe.cpp
  submission/submit.cpp
  validation/lifecycle.cpp
  validation/uploads.cpp
  validation/validator.cpp
  volunteers/accounts.cpp
  volunteers/hosts.cpp
  volunteers/secrets.cpp)
target_link_libraries(pulsegrid_server PUBLIC pulsegrid_server_store PRIVATE Boost::headers)
# GCC warns of its coroutine frames when the file is included by another.
set_source_files_properties(http/http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(pulsegrid-server main.cpp)
target_link_libraries(pulsegrid-server PRIVATE pulsegrid_server)
