#include "client/run_command.hpp"

#include <spdlog/spdlog.h>

#include "client/clock.hpp"
#include "client/daemon.hpp"
#include "client/event_loop.hpp"
#include "common/device_probe.hpp"
#include "common/program.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

/// Beyond the wrapper's own deadline, so that its explanation arrives.
constexpr std::chrono::seconds probe_deadline(60);

Machine probe_machine(const std::filesystem::path& wrapper) {
  const auto probe = probe_devices({wrapper, "doctor", "--json"}, probe_deadline);
  if (!probe.problem.empty()) spdlog::info("no GPU: {}", printable(probe.problem));
  auto machine = describe_machine(probe);
  for (const auto& processor : machine.processors) {
    if (processor.wants_work) spdlog::info("computing on {}", processor.name);
  }
  return machine;
}

}  // namespace

void run_daemon(const DataFolder& folder, bool exit_when_idle) {
  folder.require_attached();
  const auto lock = folder.lock();
  Store store(folder.database());
  if (store.projects().empty()) throw folder.not_attached();
  const auto wrapper = sibling_program("pulsegrid-wrapper");
  auto machine = probe_machine(wrapper);
  EventLoop loop;
  Context context{folder, store, loop.transport(), system_time_unix_s, wrapper, std::move(machine)};
  Daemon daemon(context);
  while (!loop.asked_to_stop()) {
    // Before the step, which might put the same question to a scheduler again.
    if (exit_when_idle && daemon.is_idle()) return daemon.require_contact();
    loop.wait(daemon.step());
  }
  spdlog::info("stopping");
  while (!daemon.wind_down()) loop.wait(std::chrono::seconds(1));
}

}  // namespace pulsegrid::client
