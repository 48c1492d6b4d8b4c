#pragma once

#include <optional>
#include <string>

namespace pulsegrid::client {

/// Why a processor is idle.
struct Reason {
  std::string code;  ///< docs/client-reference.md lists them.
  std::string text;
  std::string needed;  ///< Empty, like the next, where nothing is measured.
  std::string actual;
  std::optional<double> next_try_s;  ///< On the steady clock. Empty if it waits for an event.
  bool is_servers = false;
};

}  // namespace pulsegrid::client
