#include "client/machine/prober.hpp"

#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr double probe_interval_s = 900;
/// Beyond the wrapper's own deadlines, even if eight cards hang in turn, so that its explanation arrives.
constexpr double probe_deadline_s = 3600;

}  // namespace

void Prober::step() {
  try {
    if (!doctor_ && is_due()) {
      doctor_.emplace(std::vector<std::string>{context_.wrapper, "doctor", "--json"},
                      context_.now_s() + probe_deadline_s);
    }
    const auto output = doctor_ ? doctor_->poll(context_.now_s()) : std::nullopt;
    if (!output) return;
    adopt(nlohmann::json::parse(*output).get<DeviceList>());
    doctor_.reset();
    retry_ = {};
  } catch (const std::exception& error) {
    // The doctor outlives any driver's fault, so its own failure says nothing about the GPUs that we know.
    const auto problem = fmt::format("the probe failed: {}", error.what());
    spdlog::warn("{}", printable(problem));
    if (context_.machine.processors.empty()) adopt({.problem = problem});
    doctor_.reset();
    retry_.fail(context_.now_s());
    context_.next_probe_s = retry_.until_s;
  }
}

/// A probe wakes every GPU, which a volunteer who has paused, or is on battery, does not want.
bool Prober::is_due() const {
  const auto& processors = context_.machine.processors;
  const auto is_wanted = [this](const Processor& processor) {
    const auto& hold = context_.conditions[processor.id].hold;
    return !hold || hold->code == "resting" || (hold->code == "turned_off" && processor.gpu_type.empty());
  };
  return processors.empty() ||
         (context_.now_s() >= context_.next_probe_s && std::ranges::any_of(processors, is_wanted));
}

void Prober::adopt(const DeviceList& probe) {
  context_.next_probe_s = context_.now_s() + probe_interval_s;
  const auto before = std::exchange(context_.machine, describe_machine(probe));
  const auto& now = context_.machine;
  if (now.gpu_problem != before.gpu_problem && !now.gpu_problem.empty())
    spdlog::info("GPU: {}", now.gpu_problem);
  for (const auto& processor : now.processors) {
    if (std::ranges::count(before.processors, processor) > 0) continue;
    spdlog::info("found {}: {}", processor.id, processor.name);
    context_.conditions.erase(
        processor.id);  // A new card or driver is not to blame for the old one's failures.
  }
}

}  // namespace pulsegrid::client
