#include "wrapper/supervision/recovery.hpp"

#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <sstream>
#include <thread>

#include "common/disk_cache.hpp"
#include "common/error.hpp"
#include "wrapper/drivers/device_picker.hpp"

namespace pulsegrid::wrapper {
namespace {

/// After this the usual way gets another chance, in case the trouble has passed.
constexpr std::time_t rung_memory_s = 86'400;

/// Of WorkNeeds::operations on one core; an old one, so that a deadline is not missed.
constexpr double core_operations_per_s = 3e9;

/// The app's own code where it gave one of ours; a driver can exit with any.
ExitCode exit_code_for(const RunEnding& ending) {
  if (ending.was_hung) return ExitCode::device_failed;
  const auto code = static_cast<ExitCode>(ending.status.code);
  const bool is_ours = ending.status.signal == 0 && code > ExitCode::success && code < ExitCode::interrupted;
  return is_ours ? code : ExitCode::failure;
}

bool would_fail_again(ExitCode code) {
  return code == ExitCode::usage || code == ExitCode::bad_input || code == ExitCode::cannot_write;
}

}  // namespace

Recovery::Recovery(const Host& host, const Prober& prober, SearchFlags flags)
    : host_(host), prober_(prober), flags_(std::move(flags)) {
  choose_device(false);
}

void Recovery::choose_device(bool afresh) {
  device_ = pick_device(prober_, flags_, host_.assigned_gpu(), afresh);
  if (!device_) return ladder_.climb_to(Rung::cpu);
  if (flags_.small_batches) ladder_.climb_to(Rung::small_batches);
  if (flags_.backend == "clfft" || device_->backend == "clfft") ladder_.climb_to(Rung::clfft);

  int rung = 0;
  std::time_t since = 0;
  std::istringstream(read_cached(rung_key()).value_or("")) >> rung >> since;
  if (std::abs(std::time(nullptr) - since) > rung_memory_s) return;
  ladder_.climb_to(std::min(static_cast<Rung>(rung), Rung::clfft));
  spdlog::info("searching {}, which worked when {} last had trouble", describe(ladder_.rung()),
               device_->name);
}

Attempt Recovery::next_attempt() const {
  const Rung rung = ladder_.rung();
  Attempt attempt{flags_, rung == Rung::cpu ? std::nullopt : device_};
  attempt.flags.backend = !attempt.device ? "cpu" : rung == Rung::clfft ? "clfft" : "opencl";
  attempt.flags.small_batches = rung == Rung::small_batches;
  attempt.flags.device = attempt.device ? std::optional(attempt.device->driver_index) : std::nullopt;
  return attempt;
}

void Recovery::note_success() const {
  if (!device_forced_climb_ || ladder_.rung() == Rung::cpu) return;
  write_cached(rung_key(), fmt::format("{} {}", static_cast<int>(ladder_.rung()), std::time(nullptr)));
}

std::chrono::milliseconds Recovery::note_failure(const RunEnding& ending, double fraction_done) {
  const ExitCode code = exit_code_for(ending);
  const Rung failed = ladder_.rung();
  if (would_fail_again(code) || (code == ExitCode::no_device && failed == Rung::cpu)) {
    throw Error(code, "pulsegrid-app {}, which a restart cannot cure", ending.describe());
  }
  // Few drivers keep their contexts through the machine's sleep, and that is nobody's failure.
  if (ending.machine_slept) ladder_.note_progress();
  if (code == ExitCode::no_device || ending.machine_slept) choose_device(true);

  const auto delay = ladder_.note_failure();
  if (code == ExitCode::out_of_memory && failed != Rung::usual) throw memory_error(failed != Rung::cpu);
  if (code == ExitCode::out_of_memory) ladder_.climb_to(Rung::small_batches);
  if (!delay) {
    throw Error(code, "pulsegrid-app {}; giving up after {} restarts that saved no new work",
                ending.describe(), Ladder::max_restarts);
  }
  if (ladder_.rung() != failed) {
    const bool was_killed = ending.status.signal == SIGKILL && !ending.was_hung;
    device_forced_climb_ = !was_killed && code != ExitCode::out_of_memory && code != ExitCode::no_device;
    if (ladder_.rung() == Rung::cpu) leave_device(fraction_done);
  }
  spdlog::warn("pulsegrid-app {}; restarting it from its checkpoint, {}", ending.describe(),
               describe(ladder_.rung()));
  return *delay;
}

Error Recovery::memory_error(bool on_device) const {
  const WorkNeeds needed = needs();
  const auto megabytes = [](std::uint64_t bytes) { return (bytes + 999'999) / 1'000'000; };
  return {ExitCode::out_of_memory, "too little memory: the search needs {}{} MB on the host",
          on_device && device_
              ? fmt::format("{} MB free on {} and ", megabytes(needed.device_memory_bytes), device_->name)
              : "",
          megabytes(needed.host_memory_bytes)};
}

void Recovery::leave_device(double fraction_done) {
  if (!device_) return;
  prober_.distrust(*device_);
  const auto left_s = host_.time_to_deadline_s();
  if (!left_s) return;
  const unsigned threads = flags_.threads != 0 ? flags_.threads : std::thread::hardware_concurrency();
  const double needed_s = (1 - fraction_done) * needs().operations / (core_operations_per_s * threads);
  if (needed_s > *left_s) {
    throw Error(ExitCode::device_failed,
                "{} keeps failing, and the CPU would need about {:.0f} s when the deadline is {:.0f} s away",
                device_->name, needed_s, std::max(0.0, *left_s));
  }
}

std::string Recovery::rung_key() const { return "rung\n" + (device_ ? prober_.key_of(*device_) : ""); }

WorkNeeds Recovery::needs() const {
  constexpr double deadline_s = 600;
  auto arguments = to_arguments(flags_);
  arguments.insert(arguments.begin(), "--describe");
  const auto json = nlohmann::json::parse(prober_.run_app("", arguments, deadline_s).output, nullptr, false);
  return json.is_object() ? json.get<WorkNeeds>() : WorkNeeds{};
}

}  // namespace pulsegrid::wrapper
