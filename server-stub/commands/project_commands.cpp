#include <fmt/core.h>

#include "server-stub/commands/commands.hpp"
#include "server-stub/service/serve.hpp"
#include "server-stub/service/service.hpp"
#include "server-stub/store/backup.hpp"

namespace pulsegrid::server {
namespace {

void add_init(CLI::App& app) {
  struct Options {
    std::string url;
    std::string name = "Pulsegrid";
  };
  const AdminCommand<Options> command(app, "init", "Create a project", " --url http://127.0.0.1:8080/");
  command.app.add_option("--url", command.options->url, "Where clients will find it")->required();
  command.app.add_option("--name", command.options->name, "What volunteers see it called")
      ->capture_default_str();
  command.app.callback([folder = command.folder, options = command.options] {
    const auto url = parse_project_url(options->url);
    create_project(*folder, url, options->name);
    fmt::print("Created a project in {} for {}\n", *folder, url.text());
  });
}

void add_serve(CLI::App& app) {
  struct Options {
    std::string listen;
    int sign_ups = default_account_calls_per_hour;
  };
  AdminCommand<Options> command(app, "serve", "Answer clients until interrupted", " --listen 0.0.0.0:8080");
  command.app.add_option("--listen", command.options->listen, "HOST:PORT [those of the URL]");
  command.app
      .add_option("--sign-ups", command.options->sign_ups, "Sign-ups and log-ins an hour from one address")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  command.run(
      [](Project& project, const Options& options) { serve(project, options.listen, options.sign_ups); });
}

void add_set_url(CLI::App& app) {
  AdminCommand<std::string> command(app, "set-url", "Give a project another URL",
                                    " https://pulsars.example.org/");
  command.app.add_option("URL", *command.options, "Where clients will find it")->required();
  command.run([](Project& project, const std::string& text) {
    const auto url = parse_project_url(text).text();
    project.database.commit("UPDATE project SET url = ?", url);
    fmt::print("The project will be at {} once `serve` starts again. Volunteers must attach to that.\n", url);
  });
}

void add_backup(CLI::App& app) {
  AdminCommand<std::string> command(app, "backup", "Copy a project, even while it is served",
                                    " survey-monday");
  command.app.add_option("COPY", *command.options, "A new folder")->required();
  command.run([](Project& project, const std::string& target) {
    back_up(project, target);
    fmt::print("Copied the project to {}, which can be served as it is.\n", target);
  });
}

}  // namespace

void add_project_commands(CLI::App& app) {
  for (const auto add : {add_init, add_serve, add_backup, add_set_url}) add(app);
}

}  // namespace pulsegrid::server
