#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "common/program.hpp"
#include "common/search_flags.hpp"
#include "server-stub/submission/describe.hpp"
#include "server-stub/service/serve.hpp"

namespace pulsegrid::server {
namespace {

struct Options {
  std::string folder;
  std::string url;
  std::string name = "Pulsegrid";
  std::string listen;
  Submission submission;
  bool json = false;
  int top = 20;
};

CLI::App& add_command(CLI::App& app, Options& options, const std::string& name,
                      const std::string& description, std::string_view example) {
  auto& command = *app.add_subcommand(name, description);
  command.add_option("DIR", options.folder, "The project's folder")->required();
  command.footer(fmt::format("Example: pulsegrid-server {} survey{}", name, example));
  return command;
}

void add_init(CLI::App& app, Options& options) {
  auto& command = add_command(app, options, "init", "Create a project", " --url http://127.0.0.1:8080/");
  command.add_option("--url", options.url, "Where clients will find it")->required();
  command.add_option("--name", options.name, "What volunteers see it called")->capture_default_str();
  command.callback([&] {
    const auto url = parse_project_url(options.url);
    create_project(options.folder, url, options.name);
    fmt::print("Created a project in {} for {}\n", options.folder, url.text());
  });
}

void add_submit(CLI::App& app, Options& options) {
  auto& command = add_command(app, options, "submit", "Check time series and queue a search of each",
                              " --bank orbits.bank --zap mains.zap -f 400 beam/*.bin4");
  auto& submission = options.submission;
  command.add_option("SERIES", submission.series, "Time series, .bin4 or .binary")->required();
  command.add_option("--bank", submission.bank, "Orbital templates")->required();
  command.add_option("--zap", submission.zap_list, "Interference bands");
  add_setting_flags(command, submission.settings);
  command.add_option("--quorum", submission.quorum, "How many accounts must agree; 1 for a trusted lab")
      ->capture_default_str()
      ->check(CLI::Range(1, 10));
  command.callback([&] {
    Project project(options.folder);
    submit(project, options.submission, describe_with_app, current_time());
  });
}

void add_serve(CLI::App& app, Options& options) {
  auto& command =
      add_command(app, options, "serve", "Answer clients until interrupted", " --listen 0.0.0.0:8080");
  command.add_option("--listen", options.listen, "HOST:PORT [those of the URL]");
  command.callback([&] {
    Project project(options.folder);
    serve(project, options.listen);
  });
}

}  // namespace
}  // namespace pulsegrid::server

int main(int argc, char** argv) {
  using namespace pulsegrid::server;
  Options options;
  return pulsegrid::run_program(
      "pulsegrid-server", "Hands out a pulsar search and checks the results", argc, argv, [&](CLI::App& app) {
        app.require_subcommand(1);
        for (const auto add : {add_init, add_submit, add_serve}) {
          add(app, options);
        }
      });
}
