#pragma once

namespace CLI {
class App;
}

namespace pulsegrid {

/// Adds the unlisted flags --manual-page and --bash-completion, with which the build derives both from a
/// program's own commands and flags.
void add_manual_flags(CLI::App& app);

}  // namespace pulsegrid
