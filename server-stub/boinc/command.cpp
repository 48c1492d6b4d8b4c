#include "server-stub/boinc/create_work.hpp"
#include "server-stub/commands/commands.hpp"

namespace pulsegrid::server {

void add_boinc_command(CLI::App& app) {
  auto& command = *app.add_subcommand("create-work", "Queue a search of each series on BOINC's own server");
  command.footer(
      "Example: pulsegrid-server create-work ~/projects/survey --bank orbits.bank -f 400 beam/*.bin4");
  const auto batch = std::make_shared<BoincBatch>();
  const auto* folder = command.add_option("BOINC_DIR")->description("The BOINC project's folder")->required();
  add_input_flags(command, batch->inputs);
  command.add_option("--batch", batch->number, "BOINC's batch number")
      ->capture_default_str()
      ->check(CLI::NonNegativeNumber);
  command.add_option("--quorum", batch->quorum, "How many results must agree")
      ->capture_default_str()
      ->check(CLI::Range(1, 10));
  command.add_option("--deadline-days", batch->deadline_days, "How long a host has for a task")
      ->capture_default_str()
      ->check(CLI::Range(1, 365));
  command.callback([batch, folder] { create_work(BoincProject(folder->as<std::string>()), *batch); });
}

}  // namespace pulsegrid::server
