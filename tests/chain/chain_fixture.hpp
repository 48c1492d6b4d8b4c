#pragma once

#include <unistd.h>
#include <nlohmann/json.hpp>

#include "tests/support/support.hpp"

namespace pulsegrid {

/// The real programs in a scratch folder, with a project in "project".
class ChainFixture : public testing::Test {
 protected:
  /// Returns what the program printed.
  std::string succeed(const std::vector<std::string>& arguments) {
    const auto run = test::run(scratch.path(), arguments);
    EXPECT_TRUE(run.status.succeeded()) << testing::PrintToString(arguments) << "\n" << run.errors;
    return run.output;
  }

  /// Any earlier server is killed first, and the new one takes its port.
  void start_server() {
    server.reset();
    Pipe output;
    Command command{.arguments = {test::program("pulsegrid-server"), "serve", scratch / "project"},
                    .descriptors = {{STDOUT_FILENO, output.write_end.get()}}};
    if (!address.empty()) command.arguments.push_back("--listen=" + address);
    server = std::make_unique<Process>(command);
    output.write_end = FileDescriptor();
    std::string line;
    for (char c = 0; ::read(output.read_end.get(), &c, 1) == 1 && c != '\n';) line += c;
    constexpr std::string_view prefix = "Serving http://";
    ASSERT_THAT(line, testing::StartsWith(std::string(prefix)));
    if (address.empty()) address = line.substr(prefix.size(), line.size() - prefix.size() - 1);
  }

  nlohmann::json ask(const char* command) {
    return nlohmann::json::parse(succeed({"pulsegrid-server", command, "project", "--json"}));
  }

  test::ScratchFolder scratch;
  std::string address;
  std::unique_ptr<Process> server;
};

}  // namespace pulsegrid
