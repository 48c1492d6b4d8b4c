#pragma once

#include <cstdint>
#include <string>

#include "client/daemon/context.hpp"
#include "common/protocol/scheduler.hpp"

namespace pulsegrid::client {

/// Calls the projects' schedulers in turn, one at a time, to report tasks and to ask for more.
class SchedulerCalls {
 public:
  explicit SchedulerCalls(Context& context) : context_(context) {}

  /// Starts a call if one is due.
  void step();

  [[nodiscard]] bool is_calling() const { return is_calling_; }

 private:
  [[nodiscard]] bool is_call_due(const Project& project) const;
  void call(Project& project, bool asks_for_work);
  void on_reply(Project& project, const protocol::SchedulerRequest& request, bool asked_for_work,
                const HttpReply& http);
  void take_reply(Project& project, const protocol::SchedulerRequest& request, bool asked_for_work,
                  const protocol::SchedulerReply& reply);
  void adopt_delays(Project& project, const protocol::SchedulerReply& reply);
  void note_failure(Project& project, const std::string& problem);

  Context& context_;
  bool is_calling_ = false;
  std::int64_t last_called_id_ = 0;
};

}  // namespace pulsegrid::client
