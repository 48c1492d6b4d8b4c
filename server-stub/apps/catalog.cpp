#include "server-stub/apps/catalog.hpp"

#include "common/protocol/names.hpp"

namespace pulsegrid::server {

namespace fs = std::filesystem;

fs::path app_files_folder(const fs::path& project_folder) { return project_folder / "apps" / "files"; }

fs::path release_path(const fs::path& project_folder, const std::string& platform) {
  return project_folder / "apps" / (platform + ".xml");
}

AppCatalog::AppCatalog(fs::path project_folder) : project_folder_(std::move(project_folder)) {}

std::shared_ptr<const Release> AppCatalog::release_for(const protocol::SchedulerRequest& request) const {
  const auto& platform = request.platform;
  if (platform == protocol::anonymous_platform || !protocol::is_safe_file_name(platform)) return nullptr;
  const auto path = release_path(project_folder_, platform);
  std::error_code absent;
  const auto written = fs::last_write_time(path, absent);
  if (absent) return nullptr;

  const std::scoped_lock lock(mutex_);
  auto& entry = by_platform_[platform];
  if (!entry.release || entry.written != written) {
    entry = {written, std::make_shared<const Release>(read_release(path))};
  }
  return entry.release;
}

std::optional<fs::path> AppCatalog::find_download(std::string_view name) const {
  if (!protocol::is_safe_file_name(name)) return std::nullopt;
  auto path = app_files_folder(project_folder_) / name;
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return std::nullopt;
  return path;
}

}  // namespace pulsegrid::server
