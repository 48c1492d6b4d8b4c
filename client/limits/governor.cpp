#include "client/limits/governor.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>

#include "client/limits/disk_room.hpp"
#include "client/machine/battery.hpp"

namespace pulsegrid::client {
namespace {

constexpr int cooling_c = 5;
constexpr int failures_before_rest = 3;
constexpr double first_rest_s = 600;
constexpr double longest_rest_s = 86400;

std::string time_of_day(int minute) { return fmt::format("{:02}:{:02}", minute / 60, minute % 60); }

std::optional<Reason> closed_hours(const Context& context) {
  const auto now_unix_s = static_cast<std::time_t>(context.now_unix_s());
  std::tm local{};
  ::localtime_r(&now_unix_s, &local);
  const int minute = local.tm_hour * 60 + local.tm_min;
  const auto& hours = context.settings->hours;
  const int wait_minutes = hours.minutes_until_open(minute);
  if (wait_minutes == 0) return std::nullopt;
  return Reason{"hours", "it is outside the hours that you set",
                time_of_day(hours.first_minute) + "-" + time_of_day(hours.end_minute), time_of_day(minute),
                context.now_s() + 60.0 * wait_minutes - local.tm_sec};
}

std::optional<Reason> rest(const Condition& condition, double now_s) {
  if (now_s >= condition.rest_until_s) return std::nullopt;
  return Reason{"resting", "it is rested, as tasks keep failing on it; the last: " + condition.last_failure,
                fmt::format("under {} failures in a row", failures_before_rest),
                std::to_string(condition.failures), condition.rest_until_s};
}

const Limits& limits_for(const Context& context, const Processor& processor) {
  if (processor.gpu_type.empty()) return context.settings->cpu;
  const auto card = context.settings->cards.find(processor.id);
  return card == context.settings->cards.end() ? context.settings->gpu : card->second;
}

}  // namespace

void Governor::step() {
  context_.settings.reload();
  context_.warnings.clear();
  const auto& processors = context_.machine.processors;
  const auto common = common_hold();
  for (const auto& processor : processors) {
    auto& condition = context_.conditions[processor.id];
    const auto& limits = limits_for(context_, processor);
    auto hold = common;
    if (!hold) hold = apply_percent(limits, condition);
    if (!hold) hold = apply_temperature(processor, limits, condition);
    if (!hold) hold = rest(condition, context_.now_s());
    if (hold && (!condition.hold || condition.hold->code != hold->code))
      spdlog::info("{}: {}", processor.id, hold->text);
    condition.hold = hold;
  }
  for (const auto& [id, limits] : context_.settings->cards) {
    if (processors.empty() || (id != "CPU" && context_.machine.has(id))) continue;
    warn(fmt::format("the settings name a card \"{}\", and there is none", id));
  }
}

std::optional<Reason> Governor::common_hold() const {
  if (std::filesystem::exists(context_.folder.pause_file())) {
    return Reason{"paused", "you paused the client; pulsegrid-client resume ends that"};
  }
  if (auto reason = disk_shortfall(context_, 0)) return reason;
  if (!context_.store.problem().empty()) return Reason{"cannot_write", context_.store.problem()};
  if (context_.settings->pause_on_battery && is_on_battery(context_.system_root)) {
    return Reason{"battery", "the computer runs on its battery", "mains power", "battery"};
  }
  return closed_hours(context_);
}

std::optional<Reason> Governor::apply_percent(const Limits& limits, Condition& condition) {
  condition.percent = limits.percent;
  if (limits.percent == 0) return Reason{"turned_off", "its percent is set to 0"};
  if (limits.percent_in_use >= limits.percent) return std::nullopt;

  const double now_s = context_.now_s();
  const double still_s = activity_.still_for_s(now_s);
  if (!activity_.sees_input_devices()) {
    warn(
        "percent_in_use sees only terminals: no keyboard or mouse in /dev/input is readable; that needs the "
        "group input");
  }
  const double needed_s = 60.0 * context_.settings->idle_after_minutes;
  if (still_s >= needed_s) return std::nullopt;
  condition.percent = limits.percent_in_use;
  if (condition.percent > 0) return std::nullopt;
  return Reason{"in_use", "the computer is in use", fmt::format("{} s without input", needed_s),
                fmt::format("{:.0f} s", still_s), now_s + needed_s - still_s};
}

std::optional<Reason> Governor::apply_temperature(const Processor& processor, const Limits& limits,
                                                  Condition& condition) {
  condition.temperature_c.reset();
  if (limits.max_temperature_c == 0) return std::nullopt;
  const auto actual_c = thermometers_.temperature_c(processor, context_.now_s());
  if (!actual_c) {
    warn(fmt::format("max_temperature_c has no effect on {}: no sensor for it answers", processor.id));
    return std::nullopt;
  }
  condition.temperature_c = actual_c;
  const int cool_c = limits.max_temperature_c - cooling_c;
  const bool was_hot = condition.hold && condition.hold->code == "too_hot";
  if (was_hot ? *actual_c <= cool_c : *actual_c < limits.max_temperature_c) return std::nullopt;
  return Reason{"too_hot", fmt::format("it reached {} C, and is cooling", limits.max_temperature_c),
                fmt::format("{} C", cool_c), fmt::format("{:.0f} C", *actual_c)};
}

void Governor::warn(const std::string& text) {
  if (std::ranges::count(context_.warnings, text) == 0) context_.warnings.push_back(text);
}

void note_failure(Context& context, const Processor& processor, const std::string& cause) {
  auto& condition = context.conditions[processor.id];
  condition.last_failure = cause;
  if (!processor.gpu_type.empty()) context.next_probe_s = 0;
  if (++condition.failures < failures_before_rest) return;
  const double rest_s = std::ldexp(first_rest_s, condition.failures - failures_before_rest);
  condition.rest_until_s = context.now_s() + std::min(rest_s, longest_rest_s);
}

void note_success(Context& context, const Processor& processor) {
  context.conditions[processor.id].failures = 0;
}

}  // namespace pulsegrid::client
