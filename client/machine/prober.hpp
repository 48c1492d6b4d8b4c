#pragma once

#include <optional>

#include "client/daemon/context.hpp"
#include "client/machine/background_command.hpp"

namespace pulsegrid::client {

/// Keeps Context::machine up to date, by running the wrapper's doctor now and then.
class Prober {
 public:
  explicit Prober(Context& context) : context_(context) {}

  void step();
  [[nodiscard]] bool is_probing() const { return doctor_.has_value(); }

 private:
  [[nodiscard]] bool is_due() const;
  void adopt(const DeviceList& probe);

  Context& context_;
  std::optional<BackgroundCommand> doctor_;
  Backoff retry_;
};

}  // namespace pulsegrid::client
