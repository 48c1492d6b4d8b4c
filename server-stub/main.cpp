#include "common/program.hpp"
#include "server-stub/apps/commands.hpp"
#include "server-stub/commands/commands.hpp"
#include "server-stub/views/views.hpp"

int main(int argc, char** argv) {
  using namespace pulsegrid::server;
  return pulsegrid::run_program(
      "pulsegrid-server", "Hands out a pulsar search and checks the results", argc, argv, [](CLI::App& app) {
        app.require_subcommand(1);
        add_project_commands(app);
        add_batch_commands(app);
        views::add_view_commands(app);
        add_volunteer_commands(app);
        add_app_commands(app);
        add_boinc_command(app);
        app.footer(
            "Example:\n  pulsegrid-server init survey --url http://127.0.0.1:8080/\n"
            "  pulsegrid-server submit survey --bank orbits.bank pulsar.binary\n"
            "  pulsegrid-server serve survey");
      });
}
