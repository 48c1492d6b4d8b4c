#pragma once

#include <map>
#include <memory>

#include "tests/support/support.hpp"

namespace pulsegrid::test {

/// Debian's BOINC client, in a scratch folder.
class StockClient {
 public:
  /// Moves this process into a network that has only loopback, since the client contacts outside hosts.
  /// Returns why the client cannot be run here, or nothing.
  static std::string prepare();

  explicit StockClient(std::map<std::string, std::string> environment);

  void start();
  void stop();

  /// What boinccmd prints for these arguments.
  [[nodiscard]] std::string ask(std::vector<std::string> arguments) const;
  void tell(const std::vector<std::string>& arguments) const;

  /// The state of the pulsegrid-app that runs in a slot, such as 'R' or 'T'; 0 if none does.
  [[nodiscard]] char app_state() const;
  /// The client's own log, then each slot's.
  [[nodiscard]] std::string logs() const;
  [[nodiscard]] bool eventually_logs(std::string_view words) const;

 private:
  [[nodiscard]] CapturedRun run_boinccmd(std::vector<std::string> arguments) const;

  ScratchFolder folder_;
  std::map<std::string, std::string> environment_;
  std::unique_ptr<Process> process_;
};

}  // namespace pulsegrid::test
