#pragma once

#include "server-stub/scheduling/scheduler.hpp"
#include "server-stub/service/calls.hpp"
#include "server-stub/service/guards.hpp"
#include "server-stub/service/worker.hpp"
#include "server-stub/views/views.hpp"

namespace pulsegrid::server {

inline constexpr int default_account_calls_per_hour = 60;

/// The project's pages. The network's thread parses each request and refuses what it can. The rest goes to
/// one of three threads, each with its own connection: the scheduler's, the password hasher's and the web
/// page's.
class Service {
 public:
  /// The scheduler's thread takes `project` for itself.
  Service(Project& project, int account_calls_per_hour, std::function<UnixTime()> clock = current_time);

  /// Responds exactly once, on any thread, unless this object goes first.
  void handle(const HttpRequest& request, const HttpResponder& respond);

 private:
  void get(std::string_view page, const HttpRequest& request, const HttpResponder& respond);
  void post(std::string_view page, std::string_view body, const HttpResponder& respond);
  void call_account(bool creates, const HttpRequest& request, const HttpResponder& respond);
  [[nodiscard]] HttpResponse download(std::string_view name) const;
  void write(std::vector<Call>& calls);

  Project& project_;
  std::function<UnixTime()> clock_;
  AppCatalog apps_;
  Scheduler scheduler_;
  UnixTime last_housekeeping_ = 0;
  Project accounts_;
  HourlyLimit account_limit_;
  views::Pages pages_;
  // The threads come last, so that they stop first.
  Worker<Call> writer_;
  Worker<Call> hasher_;
  Worker<Call> reader_;
};

}  // namespace pulsegrid::server
