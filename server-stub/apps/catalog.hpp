#pragma once

// The signed apps that stock BOINC clients download. They are files below apps/ in the project's folder.

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

#include "server-stub/apps/release.hpp"

namespace pulsegrid::server {

/// The folder of every release's files, and the description of a platform's newest release.
std::filesystem::path app_files_folder(const std::filesystem::path& project_folder);
std::filesystem::path release_path(const std::filesystem::path& project_folder, const std::string& platform);

/// Sees a new release on the call after it is published. Any thread may use it.
class AppCatalog {
 public:
  explicit AppCatalog(std::filesystem::path project_folder);

  /// The newest release for the host's platform. Null if there is none, as for the anonymous platform.
  [[nodiscard]] std::shared_ptr<const Release> release_for(const protocol::SchedulerRequest& request) const;
  /// The file that a download's name means, if it is of any release, old or new. The name may be anything.
  [[nodiscard]] std::optional<std::filesystem::path> find_download(std::string_view name) const;

 private:
  struct Entry {
    std::filesystem::file_time_type written;
    std::shared_ptr<const Release> release;
  };

  std::filesystem::path project_folder_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Entry> by_platform_;
};

}  // namespace pulsegrid::server
