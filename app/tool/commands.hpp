#pragma once

namespace CLI {
class App;
}

namespace pulsegrid {

// Each declares one subcommand of `pulsegrid`: its flags, and the callback that does its work.
void define_search(CLI::App& app);
void define_report(CLI::App& app);
void define_bank(CLI::App& app);
void define_prepare(CLI::App& app);
void define_simulate(CLI::App& app);
void define_compare(CLI::App& app);
void define_replay(CLI::App& app);

}  // namespace pulsegrid
