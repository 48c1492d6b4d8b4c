#pragma once

// Requests that wait for a thread other than the network's.

#include <exception>
#include <span>

#include "server-stub/http/http.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

struct Call {
  std::function<HttpResponse()> answer;  ///< May run again, if its transaction was rolled back.
  HttpResponder respond;
};

/// Clients retry this status.
HttpResponse unavailable();

/// Logs the failure, whose words are not for the caller, and gives unavailable().
HttpResponse log_and_refuse(const std::exception& failure);

/// The action's answer, or the status for what it throws.
HttpResponse answer_or_fail(const std::function<HttpResponse()>& action);

/// Answers all the calls in one transaction, so that they share one sync, and responds once it is durable. A
/// call that throws changes nothing, and harms no other.
void commit_together(Database& database, std::span<const Call> calls);

}  // namespace pulsegrid::server
