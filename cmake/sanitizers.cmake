# asan is AddressSanitizer with UBSan, tsan is ThreadSanitizer, and fuzz is asan for Clang's libFuzzer.
set(PULSEGRID_SANITIZE "" CACHE STRING "Build everything for asan, tsan or fuzz")
if(NOT PULSEGRID_SANITIZE)
  return()
endif()

set(flags_asan -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
set(flags_tsan -fsanitize=thread)
set(flags_fuzz ${flags_asan} -fsanitize=fuzzer-no-link)
if(NOT DEFINED flags_${PULSEGRID_SANITIZE})
  message(FATAL_ERROR "PULSEGRID_SANITIZE must be asan, tsan or fuzz")
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG")
add_compile_options(${flags_${PULSEGRID_SANITIZE}} -fno-omit-frame-pointer)
# Optimising instrumented code is slow, and only the numerical libraries and the fuzzer repay it.
set(optimised bank cpu filterbank fold io opencl recordings search transform trials)
list(TRANSFORM optimised PREPEND pulsegrid_)
list(APPEND optimised pulsegrid-fuzz)
add_compile_options("$<$<NOT:$<IN_LIST:$<TARGET_PROPERTY:NAME>,${optimised}>>:-O0>")
add_link_options(${flags_${PULSEGRID_SANITIZE}})
# An index past a container's size is often still within its allocation, where only the assertions see it.
add_compile_definitions(_GLIBCXX_ASSERTIONS)
# As shared libraries, GCC's runtimes cannot share one log, and must be loaded before any other library.
add_link_options("$<$<CXX_COMPILER_ID:GNU>:-static-libasan;-static-libubsan;-static-libtsan>")
# The bundle promises to need only the host's C and C++ libraries.
set(PULSEGRID_BUNDLE OFF CACHE BOOL "")
