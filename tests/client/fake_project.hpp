#pragma once

#include <deque>
#include <map>
#include <string>

#include "client/transfers/transport.hpp"
#include "common/protocol/scheduler.hpp"

namespace pulsegrid::test {

/// A BOINC project that says what a test tells it to, and remembers what it hears.
struct FakeProject {
  static constexpr const char* key = "0123456789abcdef0123456789abcdef";
  static constexpr const char* command_line = "-i series.binary -t bank -o result -f 60";

  /// A reply with one task for each name. They share their two inputs.
  [[nodiscard]] protocol::SchedulerReply work(const std::vector<std::string>& names,
                                              const std::string& plan_class = "") const;

  client::HttpReply answer(const std::string& address, const std::string& body);

  /// Every report so far, repeats included.
  [[nodiscard]] std::vector<protocol::Report> reports() const;

  std::string url = "http://project.invalid/";
  std::map<std::string, std::string> files{{"s.binary", "samples"}, {"t.bank", "orbits"}};
  std::deque<protocol::SchedulerReply> replies;  ///< Once they are used up, there is no work.
  bool acknowledges = true;
  bool is_endless = false;  ///< Each request for work gets one new task.
  /// By page: what to answer first, in place of the right thing.
  std::map<std::string, std::deque<client::HttpReply>> faults;

  std::map<std::string, int> visits;  ///< By page.
  std::vector<protocol::SchedulerRequest> requests;
  std::map<std::string, std::string> uploads;
  std::vector<std::uint64_t> upload_offsets;

 private:
  std::string schedule(const std::string& body);
  std::string store_upload(const std::string& body);
};

}  // namespace pulsegrid::test
