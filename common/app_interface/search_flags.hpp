#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/search/search_settings.hpp"

namespace CLI {
class App;
}

namespace pulsegrid {

/// A work unit's command line: BRP4's flags, and ours that choose how it is computed.
struct SearchFlags {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;  ///< The n-th belongs to the n-th input.
  std::string bank;
  std::string zap_list;    ///< Empty for none.
  std::string checkpoint;  ///< Empty for none.
  SearchSettings settings;
  bool exact_scores = false;  ///< For the slice of a bank, whose result will be merged with others.

  std::string backend = "auto";
  std::optional<unsigned> device;  ///< A DeviceInfo::index; empty for the best.
  unsigned threads = 0;            ///< 0 for all cores.
  std::optional<unsigned> device_memory_mb;
  bool small_batches = false;
  double checkpoint_interval_s = 10;
  bool debug = false;

  /// Whether the CPU may stand in for a missing GPU. A command line written for BRP4 may say -D 0 whatever
  /// the host; any other number must name a device.
  [[nodiscard]] bool may_use_cpu() const { return backend == "auto" && device.value_or(0) == 0; }
};

/// Declares -f, -A, -P and -B.
void add_setting_flags(CLI::App& app, SearchSettings& settings);

/// Declares --backend, --threads and -D.
void add_backend_flags(CLI::App& app, SearchFlags& flags);

/// Declares all of SearchFlags. None is required while parsing, so that subcommands can stand beside them.
void add_search_flags(CLI::App& app, SearchFlags& flags);

/// Throws a usage error unless the flags name a bank, and an output for each of at least one input.
void require_complete(const SearchFlags& flags);

/// A task's command line, whose words are parted by blanks. Anything but a complete search is bad input.
SearchFlags parse_search_flags(std::string_view command_line);

/// The arguments that parse back to exactly these settings.
std::vector<std::string> to_arguments(const SearchSettings& settings);

/// The arguments that parse back to exactly these flags.
std::vector<std::string> to_arguments(const SearchFlags& flags);

}  // namespace pulsegrid
