#include "server-stub/store/project.hpp"

#include <fcntl.h>

#include <ctime>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/random.hpp"

namespace pulsegrid::server {
namespace {

constexpr std::string_view database_name = "project.db";

Error not_a_project(const std::filesystem::path& folder) {
  return {ExitCode::bad_input, "{0}: not a project; create one with `pulsegrid-server init {0} --url URL`",
          folder.string()};
}

std::filesystem::path existing_database(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / database_name)) throw not_a_project(folder);
  return folder / database_name;
}

}  // namespace

Project::Project(const std::filesystem::path& existing_folder)
    : folder(std::filesystem::weakly_canonical(std::filesystem::absolute(existing_folder))),
      database(existing_database(existing_folder)) {
  std::string url_text;
  if (!database.query("SELECT name, url, secret FROM project").next(name, url_text, secret)) {
    throw not_a_project(existing_folder);
  }
  url = parse_project_url(url_text);
}

std::string Project::url_of(std::string_view page) const { return url.text().append(page); }

std::filesystem::path Project::input_path(std::string_view file_name) const {
  return folder / "inputs" / file_name.substr(0, 2) / file_name;
}

std::filesystem::path create_database_file(const std::filesystem::path& folder) {
  // It holds addresses and a secret. SQLite gives its side files the same mode.
  auto path = folder / database_name;
  if (!FileDescriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600))) {
    throw errno_error(ExitCode::cannot_write, path.string(), "cannot create");
  }
  return path;
}

void create_project(const std::filesystem::path& folder, const ProjectUrl& url, const std::string& name) {
  make_folders(folder);
  Database database(create_database_file(folder));
  auto transaction = database.begin_writing();
  if (database.query("SELECT 1 FROM project").next()) {
    throw Error(ExitCode::bad_input, "{}: already holds a project", folder.string());
  }
  database.run("INSERT INTO project (id, name, url, secret) VALUES (1, ?, ?, ?)", name, url.text(),
               random_hex(32));
  transaction.commit();
}

UnixTime current_time() { return std::time(nullptr); }

}  // namespace pulsegrid::server
