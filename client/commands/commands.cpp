#include "client/commands/commands.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <thread>

#include "client/commands/status_text.hpp"
#include "client/daemon/control_socket.hpp"
#include "client/daemon/membership.hpp"
#include "client/daemon/status.hpp"
#include "client/transfers/web_address.hpp"
#include "common/json_text.hpp"
#include "common/program.hpp"

namespace pulsegrid::client {

Json read_status(const DataFolder& folder) {
  folder.require_attached();
  if (auto status = ask_daemon(folder, {{"command", "status"}})) return std::move(*status);
  Store store(folder.database());
  return stored_status(folder, store);
}

std::string request_membership(const DataFolder& folder, const Json& request) {
  if (const auto reply = ask_daemon(folder, request)) return reply->at("message");
  const auto lock = folder.lock();
  Store store(folder.database());
  return change_membership(folder, store, request).at("message");
}

void show_status(const DataFolder& folder, bool as_json) {
  const auto status = read_status(folder);
  fmt::print("{}", as_json ? json_text(status) : status_text(status));
}

void watch_status(const DataFolder& folder, bool as_json) {
  const char* const new_page = ::isatty(STDOUT_FILENO) != 0 ? "\x1b[H\x1b[2J" : "\n";
  while (true) {
    const auto status = read_status(folder);
    fmt::print("{}", as_json ? json_text(status, JsonStyle::one_line) : new_page + status_text(status));
    if (std::fflush(stdout) != 0) return;
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
}

void pause_client(const DataFolder& folder) {
  folder.require_attached();
  write_file_atomically(folder.pause_file(), "", 0600);
  while (const auto status = ask_daemon(folder, {{"command", "status"}})) {
    if (status->at("task_counts").at("running") == 0 || status->at("paused") == false) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  fmt::print("Paused. Nothing is computed until pulsegrid-client resume.\n");
}

void resume_client(const DataFolder& folder) {
  folder.require_attached();
  std::filesystem::remove(folder.pause_file());
  const bool is_running = ask_daemon(folder, {{"command", "resume"}}).has_value();
  fmt::print("Resumed.{}\n", is_running ? "" : " The client is not running; pulsegrid-client run starts it.");
}

void detach(const DataFolder& folder, const std::string& url, bool force) {
  folder.require_attached();
  fmt::print("{}\n",
             request_membership(folder, {{"command", "detach"}, {"url", master_url(url)}, {"force", force}}));
}

void show_doctor(const DataFolder& folder) {
  const auto ending = Process({.arguments = {sibling_program("pulsegrid-wrapper"), "doctor"}}).wait();
  if (!ending.succeeded()) fmt::print("pulsegrid-wrapper doctor ended with {}\n", ending.describe());
  if (!std::filesystem::exists(folder.database())) return fmt::print("\n{}\n", folder.not_attached().what());
  fmt::print("\nSettings: {}\n", folder.settings_file().string());
  show_status(folder, false);
}

}  // namespace pulsegrid::client
