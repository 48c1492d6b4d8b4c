#pragma once

#include "common/random.hpp"
#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

/// A folder for converted files, on the project's disk, which goes with this object.
struct Workspace {
  explicit Workspace(const std::filesystem::path& parent) : path(parent / (".submit-" + random_hex(8))) {
    make_folders(path);
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path path;
};

}  // namespace pulsegrid::server
