#include "server-stub/service/calls.hpp"

#include <spdlog/spdlog.h>

#include "common/error.hpp"

namespace pulsegrid::server {
namespace {

std::vector<HttpResponse> transact(Database& database, std::span<const Call> calls) {
  std::vector<HttpResponse> responses;
  responses.reserve(calls.size());
  auto transaction = database.begin_writing();
  for (const auto& call : calls) responses.push_back(call.answer());
  transaction.commit();
  return responses;
}

}  // namespace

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
  try {
    responses = transact(database, calls);
  } catch (const std::exception&) {
    // A savepoint for each call would find the culprit sooner, but would cost every call a copy of its pages.
    for (const auto& call : calls) {
      call.respond(answer_or_fail([&] { return transact(database, {&call, 1}).front(); }));
    }
  }
  for (std::size_t i = 0; i < responses.size(); ++i) calls[i].respond(std::move(responses[i]));
}

}  // namespace pulsegrid::server
