#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "client/context.hpp"
#include "common/protocol/scheduler.hpp"

namespace pulsegrid::client {

/// Calls the projects' schedulers in turn, one at a time, to report tasks and to ask for more.
class SchedulerCalls {
 public:
  explicit SchedulerCalls(Context& context) : context_(context) {}

  /// Starts a call if one is due.
  void step();

  [[nodiscard]] bool is_calling() const { return is_calling_; }
  /// Whether its last reply answered a request for work with none.
  [[nodiscard]] bool is_out_of_work(const Project& project) const {
    return out_of_work_.contains(project.id);
  }

 private:
  void call(Project& project);
  void on_reply(Project& project, const protocol::SchedulerRequest& request, bool asked_for_work,
                const HttpReply& http);
  void take_reply(Project& project, const protocol::SchedulerRequest& request, bool asked_for_work,
                  const protocol::SchedulerReply& reply);
  void note_failure(Project& project, const std::string& problem);

  Context& context_;
  bool is_calling_ = false;
  std::int64_t last_called_id_ = 0;
  std::set<std::int64_t> out_of_work_;
};

}  // namespace pulsegrid::client
