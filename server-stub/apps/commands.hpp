#pragma once

namespace CLI {
class App;
}

namespace pulsegrid::server {

/// Declares the subcommands that make a key, sign a bundle and publish it.
void add_app_commands(CLI::App& app);

}  // namespace pulsegrid::server
