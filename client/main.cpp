#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "client/commands/attach.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/run_command.hpp"
#include "client/daemon/event_loop.hpp"
#include "common/program.hpp"

namespace pulsegrid::client {
namespace {

struct Options {
  std::string data_folder;
  AttachOptions attach;
  bool exit_when_idle = false;
  bool json = false;
  bool watch = false;
  bool force = false;
};

CLI::App& add_command(CLI::App& app, Options& options, const std::string& name,
                      const std::string& description) {
  auto& command = *app.add_subcommand(name, description);
  command.add_option("--data-dir", options.data_folder, "The client's folder [~/.local/state/pulsegrid]");
  return command;
}

void add_attach(CLI::App& app, Options& options) {
  auto& command =
      add_command(app, options, "attach", "Join a project, with a new account or an existing one");
  command.add_option("url", options.attach.url, "The project's address")->required();
  auto* key = command.add_option("--key-file", options.attach.key_file,
                                 "A file with an account key; - for standard input");
  command
      .add_option("--name", options.attach.user_name,
                  "The new account's public name [Volunteer, and a number]")
      ->excludes(key);
  auto* email =
      command.add_option("--email", options.attach.email, "The account's address [none]")->excludes(key);
  command
      .add_option("--password-file", options.attach.password_file,
                  "A file with the account's password; - for standard input")
      ->needs(email);
  command
      .add_option("--share", options.attach.share,
                  "Its part of the computer's time, beside other projects' [100]")
      ->check(CLI::Range(1, 1'000'000));
  command.footer("Example: pulsegrid-client attach https://pulsars.example.org/ --name Alice");
  command.callback([&options] {
    EventLoop loop;
    const auto fetch = [&](HttpRequest request) { return loop.fetch(std::move(request)); };
    fmt::print("{}", attach(DataFolder(options.data_folder), options.attach, fetch));
  });
}

void add_run(CLI::App& app, Options& options) {
  auto& command = add_command(app, options, "run", "Fetch, compute and hand in work until stopped");
  command.add_flag("--exit-when-idle", options.exit_when_idle,
                   "Exit once all is handed in and there is no more work");
  command.footer("Example: pulsegrid-client run --exit-when-idle");
  command.callback([&options] { run_daemon(DataFolder(options.data_folder), options.exit_when_idle); });
}

void add_status(CLI::App& app, Options& options) {
  auto& command = add_command(app, options, "status", "Show what each device does, or why it is idle");
  command.add_flag("--json", options.json, "Print JSON");
  command.add_flag("--watch", options.watch, "Show it afresh each second");
  command.footer("Example: pulsegrid-client status --watch");
  command.callback([&options] {
    (options.watch ? watch_status : show_status)(DataFolder(options.data_folder), options.json);
  });
}

void add_detach(CLI::App& app, Options& options) {
  auto& command =
      add_command(app, options, "detach", "Hand in finished work, give back the rest, and leave a project");
  command.add_option("url", options.attach.url, "The project's address")->required();
  command.add_flag("--force", options.force, "Leave at once, and discard its tasks and results");
  command.footer("Example: pulsegrid-client detach https://pulsars.example.org/");
  command.callback(
      [&options] { detach(DataFolder(options.data_folder), options.attach.url, options.force); });
}

void add_plain(CLI::App& app, Options& options, const std::string& name, const std::string& description,
               void (*action)(const DataFolder&)) {
  auto& command = add_command(app, options, name, description);
  command.footer("Example: pulsegrid-client " + name);
  command.callback([&options, action] { action(DataFolder(options.data_folder)); });
}

void define(Options& options, CLI::App& app) {
  app.require_subcommand(1);
  add_attach(app, options);
  add_run(app, options);
  add_status(app, options);
  add_plain(app, options, "pause", "Checkpoint and stop every task, until resume", pause_client);
  add_plain(app, options, "resume", "End a pause, and try again now whatever has failed", resume_client);
  add_plain(app, options, "doctor", "Test the GPU drivers and the settings, and say what to fix",
            show_doctor);
  add_detach(app, options);
  app.footer("Example:\n  pulsegrid-client attach https://pulsars.example.org/\n  pulsegrid-client run");
}

}  // namespace
}  // namespace pulsegrid::client

int main(int argc, char** argv) {
  using namespace pulsegrid::client;
  Options options;
  return pulsegrid::run_program("pulsegrid-client", "Lends this computer to a pulsar search", argc, argv,
                                std::bind_front(define, std::ref(options)));
}
