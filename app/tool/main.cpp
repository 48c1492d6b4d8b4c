#include <CLI/CLI.hpp>

#include "app/tool/commands.hpp"
#include "common/program.hpp"

int main(int argc, char** argv) {
  using namespace pulsegrid;
  return run_program("pulsegrid", "From a telescope's file to a vetted pulsar candidate.", argc, argv,
                     [](CLI::App& app) {
                       app.require_subcommand(1);
                       define_search(app);
                       define_report(app);
                       define_bank(app);
                       define_prepare(app);
                       define_simulate(app);
                       define_compare(app);
                       define_replay(app);
                       app.footer("Example:\n  pulsegrid search beam.fil\n  pulsegrid report");
                     });
}
