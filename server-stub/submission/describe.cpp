#include "server-stub/submission/describe.hpp"

#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/process.hpp"
#include "common/program.hpp"
#include "common/search_flags.hpp"
#include "common/text.hpp"

namespace pulsegrid::server {
namespace {

constexpr std::chrono::minutes describe_deadline(10);

/// The app's last words, without the time and name that its log puts first.
std::string last_error(std::string_view log) {
  constexpr std::string_view level = " error: ";
  const auto lines = split_lines(trim(log));
  const auto line = lines.empty() ? std::string_view() : lines.back();
  const auto found = line.find(level);
  return printable(found == std::string_view::npos ? line : line.substr(found + level.size()));
}

}  // namespace

WorkNeeds describe_with_app(const Submission& submission, const std::string& series) {
  auto arguments = to_arguments(SearchFlags{.inputs = {series},
                                            .bank = submission.bank,
                                            .zap_list = submission.zap_list,
                                            .settings = submission.settings});
  arguments.insert(arguments.begin(), {sibling_program("pulsegrid-app"), "--describe"});
  const auto run = run_and_capture({.arguments = arguments}, describe_deadline);
  if (run.status.code == static_cast<int>(ExitCode::bad_input)) {
    throw Error(ExitCode::bad_input, "{}; nothing was queued", last_error(run.errors));
  }
  if (!run.status.succeeded()) {
    throw Error(ExitCode::failure, "{}: pulsegrid-app could not check it, and ended with {}: {}", series,
                run.status.describe(), last_error(run.errors));
  }
  return nlohmann::json::parse(run.output).get<WorkNeeds>();
}

}  // namespace pulsegrid::server
