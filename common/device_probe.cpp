#include "common/device_probe.hpp"

#include <nlohmann/json.hpp>

#include <sstream>

#include "common/error.hpp"
#include "common/process.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t max_quoted_bytes = 500;

/// Some drivers print on standard output, before or after the list.
DeviceList parse_device_list(const std::string& output) {
  const auto line_break = output.find("\n{");
  const bool at_start = output.starts_with('{') || line_break == std::string::npos;
  std::istringstream stream(at_start ? output : output.substr(line_break));
  nlohmann::json json;
  stream >> json;
  return json.get<DeviceList>();
}

DeviceList failed_probe(const std::string& what, const CapturedRun& run) {
  auto words = trim(run.errors);
  if (words.size() > max_quoted_bytes) words.remove_prefix(words.size() - max_quoted_bytes);
  return {.problem = fmt::format("the OpenCL probe {}{}{}", what, words.empty() ? "" : ": ", words)};
}

}  // namespace

DeviceList probe_devices(const std::vector<std::string>& arguments, std::chrono::milliseconds deadline) {
  const auto run = run_and_capture({.arguments = arguments}, deadline);
  if (run.timed_out) {
    return failed_probe(
        fmt::format("gave no answer in {} s", std::chrono::duration<double>(deadline).count()), run);
  }
  if (!run.status.succeeded()) return failed_probe("ended with " + run.status.describe(), run);
  try {
    return parse_device_list(run.output);
  } catch (const nlohmann::json::exception&) {
    return failed_probe("printed no list of devices", run);
  }
}

}  // namespace pulsegrid
