#pragma once

#include "client/daemon/context.hpp"
#include "client/machine/activity.hpp"
#include "client/machine/thermometers.hpp"

namespace pulsegrid::client {

/// Turns the settings and the state of the computer into each processor's Condition.
class Governor {
 public:
  explicit Governor(Context& context)
      : context_(context), thermometers_(context.system_root), activity_(context.system_root) {}

  void step();

 private:
  [[nodiscard]] std::optional<Reason> common_hold() const;
  std::optional<Reason> apply_percent(const Limits& limits, Condition& condition);
  std::optional<Reason> apply_temperature(const Processor& processor, const Limits& limits,
                                          Condition& condition);
  void warn(const std::string& text);

  Context& context_;
  Thermometers thermometers_;
  Activity activity_;
};

/// Notes how a task went on a processor, which is rested after several failures in a row.
void note_failure(Context& context, const Processor& processor, const std::string& cause);
void note_success(Context& context, const Processor& processor);

}  // namespace pulsegrid::client
