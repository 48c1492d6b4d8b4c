#pragma once

// The admin's commands that change a project. views/ has those that only read, and apps/ those that sign.

#include <CLI/CLI.hpp>

#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

void add_project_commands(CLI::App& app);
void add_batch_commands(CLI::App& app);
void add_volunteer_commands(CLI::App& app);
void add_boinc_command(CLI::App& app);

struct Inputs;
void add_input_flags(CLI::App& app, Inputs& inputs);

/// A subcommand that takes a project's folder first, and owns the values of its other options.
template <typename Options>
struct AdminCommand {
  /// `example` is what follows the folder.
  AdminCommand(CLI::App& parent, const std::string& name, const std::string& description,
               const std::string& example)
      : app(*parent.add_subcommand(name, description)) {
    app.add_option("DIR", *folder, "The project's folder")->required();
    app.footer("Example: pulsegrid-server " + name + " survey" + example);
  }

  /// `action` takes the open project and the options.
  template <typename Action>
  void run(Action action) {
    app.callback([action, path = folder, values = options] {
      Project project(*path);
      action(project, *values);
    });
  }

  CLI::App& app;
  std::shared_ptr<std::string> folder = std::make_shared<std::string>();
  std::shared_ptr<Options> options = std::make_shared<Options>();
};

}  // namespace pulsegrid::server
