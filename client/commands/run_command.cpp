#include "client/commands/run_command.hpp"

#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

#include "client/daemon/control_socket.hpp"
#include "client/daemon/daemon.hpp"
#include "client/daemon/event_loop.hpp"
#include "common/program.hpp"

namespace pulsegrid::client {

void run_daemon(const DataFolder& folder, bool exit_when_idle) {
  folder.create();
  const auto lock = folder.lock();
  Store store(folder.database());
  if (store.projects().empty() && exit_when_idle) throw folder.not_attached();
  if (store.projects().empty()) spdlog::info("waiting for pulsegrid-client attach URL");
  EventLoop loop;
  Context context{World{loop.transport(), sibling_program("pulsegrid-wrapper")}, folder, store};
  // There are no earlier settings to stay with, and the defaults might take more than the volunteer allows.
  if (!context.settings.problem().empty()) throw Error(ExitCode::bad_input, "{}", context.settings.problem());
  Daemon daemon(context);
  loop.serve(
      listen_for_control(folder),
      std::bind_front(answer_line, Answerer([&](const Json& request) { return daemon.answer(request); })));
  // Checked before the step, which might put the same question to a scheduler again.
  while (!loop.asked_to_stop() && !(exit_when_idle && daemon.is_idle())) loop.wait(daemon.step());
  while (!daemon.wind_down()) loop.wait(std::chrono::milliseconds(50));
  if (!loop.asked_to_stop()) daemon.require_contact();
}

}  // namespace pulsegrid::client
