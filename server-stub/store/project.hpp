#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "server-stub/http/address.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

/// Pages below the master URL.
inline constexpr std::string_view scheduler_page = "scheduler";
inline constexpr std::string_view upload_page = "file_upload_handler";
inline constexpr std::string_view download_prefix = "download/";

/// An open project folder.
struct Project {
  explicit Project(const std::filesystem::path& existing_folder);

  [[nodiscard]] std::string url_of(std::string_view page) const;
  /// Where the input file with this safe name is kept.
  [[nodiscard]] std::filesystem::path input_path(std::string_view file_name) const;

  std::filesystem::path folder;
  Database database;
  std::string name;
  ProjectUrl url;
  std::string secret;
};

/// Makes an empty file that only its owner can read, unless the folder has its database already.
std::filesystem::path create_database_file(const std::filesystem::path& folder);

/// Refuses a folder that already holds a project.
void create_project(const std::filesystem::path& folder, const ProjectUrl& url, const std::string& name);

UnixTime current_time();

}  // namespace pulsegrid::server
