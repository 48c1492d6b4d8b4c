#include "server-stub/service/calls.hpp"

#include <spdlog/spdlog.h>

namespace pulsegrid::server {

HttpResponse unavailable() {
  return {.status = 503, .body = "The server cannot answer just now; try again later\n"};
}

HttpResponse log_and_refuse(const std::exception& failure) {
  spdlog::error("a request failed: {}", failure.what());
  return unavailable();
}

HttpResponse answer_or_fail(const std::function<HttpResponse()>& action) {
  try {
    return action();
  } catch (const std::exception& failure) {
    return log_and_refuse(failure);
  }
}

void commit_together(Database& database, std::span<const Call> calls) {
  if (calls.empty()) return;
  std::vector<HttpResponse> responses;
  bool has_lock = false;
  try {
    responses.reserve(calls.size());
    auto transaction = database.begin_writing();
    has_lock = true;
    for (const auto& call : calls) responses.push_back(call.answer());
    transaction.commit();
  } catch (const std::exception& failure) {
    // Without the lock no call is to blame, and each would wait as long again.
    if (has_lock && calls.size() > 1) {
      // A savepoint for each call would find the culprit sooner, but would cost each a copy of its pages.
      for (const auto& call : calls) commit_together(database, {&call, 1});
      return;
    }
    responses.assign(calls.size(), log_and_refuse(failure));
  }
  for (std::size_t i = 0; i < calls.size(); ++i) calls[i].respond(std::move(responses[i]));
}

}  // namespace pulsegrid::server
