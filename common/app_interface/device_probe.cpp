#include "common/app_interface/device_probe.hpp"

#include <nlohmann/json.hpp>

#include <sstream>

#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t max_quoted_bytes = 3000;

/// Some drivers print on standard output, before or after the list.
DeviceList parse_device_list(const std::string& output) {
  const auto line_break = output.find("\n{");
  const bool at_start = output.starts_with('{') || line_break == std::string::npos;
  std::istringstream stream(at_start ? output : output.substr(line_break));
  nlohmann::json json;
  stream >> json;
  std::ignore = json.at("devices");
  return json.get<DeviceList>();
}

/// A build log matters most at its start, and other output at its end.
std::string with_words(const std::string& what, const CapturedRun& run) {
  std::string words(trim(run.errors));
  if (words.size() > max_quoted_bytes)
    words.replace(max_quoted_bytes / 2, words.size() - max_quoted_bytes, "\n...\n");
  return words.empty() ? what : fmt::format("{}: {}", what, words);
}

}  // namespace

std::string describe_failure(const CapturedRun& run, double deadline_s) {
  return with_words(run.timed_out ? fmt::format("gave no answer in {:g} s", deadline_s)
                                  : "ended with " + run.status.describe(),
                    run);
}

DeviceList read_device_list(const CapturedRun& run, double deadline_s) {
  if (run.timed_out || !run.status.succeeded())
    return {.problem = "the OpenCL probe " + describe_failure(run, deadline_s)};
  try {
    DeviceList list = parse_device_list(run.output);
    if (list.devices.empty()) list.problem = with_words(list.problem, run);
    return list;
  } catch (const nlohmann::json::exception&) {
    return {.problem = with_words("the OpenCL probe printed no list of devices", run)};
  }
}

}  // namespace pulsegrid
