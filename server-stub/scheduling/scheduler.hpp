#pragma once

#include "common/protocol/scheduler.hpp"
#include "server-stub/apps/catalog.hpp"
#include "server-stub/store/project.hpp"
#include "server-stub/validation/template_index.hpp"

namespace pulsegrid::server {

/// Both calls run in the caller's transaction, and keep nothing that a rollback would make wrong.
class Scheduler {
 public:
  Scheduler(Project& project, const AppCatalog& apps) : project_(project), apps_(apps) {}

  /// Takes a host's reports and gives it work.
  protocol::SchedulerReply answer(const protocol::SchedulerRequest& request, UnixTime now);

  /// Does what the passing of time calls for, a bounded amount at once.
  void keep_house(UnixTime now);

 private:
  Project& project_;
  const AppCatalog& apps_;
  TemplateIndex templates_;
};

}  // namespace pulsegrid::server
