#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "client/attach.hpp"
#include "client/clock.hpp"
#include "client/event_loop.hpp"
#include "client/run_command.hpp"
#include "client/status.hpp"
#include "common/program.hpp"

namespace pulsegrid::client {
namespace {

struct Options {
  std::string data_folder;
  AttachOptions attach;
  bool exit_when_idle = false;
  bool json = false;
};

CLI::App& add_command(CLI::App& app, Options& options, const std::string& name,
                      const std::string& description) {
  auto& command = *app.add_subcommand(name, description);
  command.add_option("--data-dir", options.data_folder, "The client's folder [~/.local/state/pulsegrid]");
  return command;
}

void add_attach(CLI::App& app, Options& options) {
  auto& command =
      add_command(app, options, "attach", "Join a project, with a new account or an existing key");
  command.add_option("url", options.attach.url, "The project's address")->required();
  auto* key = command.add_option("--key-file", options.attach.key_file,
                                 "A file with an account key; - for standard input");
  command.add_option("--name", options.attach.user_name, "The new account's public name")
      ->capture_default_str()
      ->excludes(key);
  command.add_option("--email", options.attach.email, "The new account's address [none]")->excludes(key);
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
  auto& command = add_command(app, options, "status", "Show projects and tasks, and why there is no work");
  command.add_flag("--json", options.json, "Print JSON");
  command.footer("Example: pulsegrid-client status --json");
  command.callback([&options] {
    const auto describe = options.json ? status_json : status_text;
    fmt::print("{}", describe(DataFolder(options.data_folder), system_time_unix_s()));
  });
}

void define(Options& options, CLI::App& app) {
  app.require_subcommand(1);
  add_attach(app, options);
  add_run(app, options);
  add_status(app, options);
}

}  // namespace
}  // namespace pulsegrid::client

int main(int argc, char** argv) {
  using namespace pulsegrid::client;
  Options options;
  return pulsegrid::run_program("pulsegrid-client", "Lends this computer to a pulsar search", argc, argv,
                                std::bind_front(define, std::ref(options)));
}
