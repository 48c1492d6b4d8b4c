cmake_minimum_required(VERSION 3.25)
project(Pulsegrid VERSION 0.1.0 LANGUAGES C CXX)

option(PULSEGRID_WERROR "Treat warnings as errors" OFF)
include(CTest)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Line tables are enough for stack traces, and cost far less to build than full debug information.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The search is defined operation by operation in float32, so the compiler must not fuse any.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${PULSEGRID_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(spdlog REQUIRED)

include(cmake/embed.cmake)
include(cmake/sanitizers.cmake)

add_subdirectory(common)
add_subdirectory(kernels)
add_subdirectory(app)
add_subdirectory(wrapper)
add_subdirectory(client)
add_subdirectory(server-stub)
add_subdirectory(packaging)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
