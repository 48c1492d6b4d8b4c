#pragma once

// Hosts that take turns to visit a server. On each visit a host connects, uploads the result of the task that
// it holds, and then reports it and asks for one more. One task in 200 crashes, and one in 200 is wrong.

#include <atomic>
#include <map>
#include <span>
#include <thread>

#include "common/protocol/scheduler.hpp"
#include "common/search/orbit.hpp"

namespace pulsegrid::server::load {

enum class Outcome { right, wrong, crashed };

struct Ledger {
  std::map<std::string, Outcome> reported;  ///< The tasks whose report was acknowledged.
  std::vector<std::string> faults;          ///< Answers that a sound server would not give.
  std::vector<float> call_times_s;          ///< Of the calls made while the crowd was being timed.
  std::int64_t broken_visits = 0;           ///< The host repeats what was not acknowledged.
};

class Crowd {
 public:
  /// Each account has two hosts.
  Crowd(std::span<const Orbit> bank, std::span<const std::string> keys, std::size_t connections);
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;
  ~Crowd();

  /// Sends the hosts home.
  Ledger finish();

  std::atomic<std::uint16_t> port = 0;  ///< Hosts wait while it is 0.
  std::atomic<bool> is_timed = false;
  std::atomic<std::size_t> visits = 0;

 private:
  struct Visitor;
  struct Upload {
    std::string data;
    std::string md5;
  };

  void run(const std::stop_token& stop, std::span<Visitor> visitors, Ledger& ledger);
  void visit(Visitor& visitor, std::uint16_t to_port, Ledger& ledger) const;

  std::vector<Upload> uploads_;
  std::vector<Visitor> visitors_;
  std::vector<Ledger> ledgers_;
  std::vector<std::jthread> threads_;
};

}  // namespace pulsegrid::server::load
