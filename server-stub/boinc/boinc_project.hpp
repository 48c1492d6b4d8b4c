#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pulsegrid::server {

/// A project of BOINC's own server, changed only through the programs in its bin folder.
class BoincProject {
 public:
  explicit BoincProject(const std::filesystem::path& folder);

  /// Puts an input where clients can download it.
  void stage(const std::string& name, std::string_view contents) const;

  /// Calls create_work. Returns false if the project has a work unit of that name already.
  [[nodiscard]] bool create_work(const std::vector<std::string>& arguments) const;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path folder_;
};

}  // namespace pulsegrid::server
