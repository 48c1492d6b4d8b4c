#pragma once

// The flags by which the tool's subcommands take a zap list and a bank in any layout.

#include <string>
#include <vector>

#include "app/search/observation.hpp"
#include "common/search/orbit.hpp"

namespace CLI {
class App;
}

namespace pulsegrid {

/// Each is empty unless given.
struct ListFlags {
  std::string zap;
  std::string zap_dialect;
  std::string bank;
  std::string bank_layout;

  /// No bands without --zap.
  [[nodiscard]] std::vector<Band> read_bands(bool barycentric_series) const;
  /// No templates without --bank.
  [[nodiscard]] std::vector<Orbit> read_templates() const;
};

/// Declares --zap, --zap-dialect, --bank and --bank-layout.
void add_list_flags(CLI::App& command, ListFlags& flags);

/// Declares only --bank-layout, for a subcommand that names its bank in its own way.
void add_bank_layout_flag(CLI::App& command, ListFlags& flags);

}  // namespace pulsegrid
