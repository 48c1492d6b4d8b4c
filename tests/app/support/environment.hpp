#pragma once

// What a developer can set, to search more or on a real GPU:
//   PULSEGRID_TEST_DEVICE   the OpenCL device, as numbered by pulsegrid-app --list-devices [the best]
//   PULSEGRID_TEST_CASES    how many random trials each backend gets
//   PULSEGRID_TEST_SEED     the first of their seeds [1]

#include <cstdlib>
#include <optional>
#include <string>

#include "common/program.hpp"

namespace pulsegrid::test {

inline std::optional<unsigned> number_from_environment(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return std::stoul(value);
}

inline std::optional<unsigned> chosen_device() { return number_from_environment("PULSEGRID_TEST_DEVICE"); }

/// Compiled kernels stay in the build tree, wherever that has been copied to, and out of the user's cache.
inline const bool caches_are_private = [] {
  const auto cache = sibling_program("../cache").lexically_normal();
  return ::setenv("XDG_CACHE_HOME", cache.c_str(), 1) == 0 &&
         ::setenv("POCL_CACHE_DIR", (cache / "pocl").c_str(), 1) == 0;
}();

}  // namespace pulsegrid::test
