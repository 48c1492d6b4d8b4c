#pragma once

#include <filesystem>

#include "common/error.hpp"

namespace pulsegrid::test {

inline const std::filesystem::path built_bundle = PULSEGRID_BUILD_DIR "/bundle";

/// A program of the built bundle, whatever its tag.
inline std::string bundled(const std::string& program) {
  for (const auto& entry : std::filesystem::directory_iterator(built_bundle)) {
    const auto name = entry.path().filename().string();
    if (name.starts_with(program + "__") && !name.ends_with(".debug")) return entry.path();
  }
  throw Error(ExitCode::failure, "the bundle has no {}", program);
}

}  // namespace pulsegrid::test
