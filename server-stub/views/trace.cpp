#include "server-stub/views/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <regex>
#include <vector>

#include "common/text.hpp"
#include "server-stub/views/privacy.hpp"

namespace pulsegrid::server::views {
namespace {

constexpr std::size_t max_line_bytes = 400;
constexpr std::size_t max_report_lines = 50;
constexpr std::size_t max_events = 8;
/// Bounds the time that a log of nothing but errors can take.
constexpr std::size_t max_messages_read = 40;

using Match = std::match_results<std::string_view::const_iterator>;

Match match_in(std::string_view line, const std::regex& pattern) {
  Match match;
  line = line.substr(0, max_line_bytes);
  std::regex_search(line.begin(), line.end(), match, pattern);
  return match;
}

struct Frame {
  std::string depth;
  std::string module;  ///< "?" unless it is a library or our app.
  std::string offset;
  std::string function;
  std::string suffix;  ///< An offset within the function, or a line of our source.
};

struct CrashReport {
  std::string kind;     ///< crash, hang or killed
  std::string culprit;  ///< " in the OpenCL driver"
  std::string ending;
  std::vector<std::string> fields;
  std::vector<Frame> frames;
};

std::optional<Frame> parse_frame(std::string_view line) {
  static const std::regex frame(R"(^ *#(\d\d?) +(\S+?)(\+0x[\da-f]{1,16})(?: (.*?))??)"
                                R"((?:(\+0x[\da-f]{1,16})| at (?:.*/)?(\w+\.[ch](?:pp)?:\d{1,6}))? *$)");
  // In an app bundle, the app's name ends with "__TAG".
  static const std::regex module(
      R"((?:^|/)(pulsegrid-app(?=$|__)|\w[\w+-]*(?:\.\d+){0,2}\.so(?:\.\d+){0,3}$))");
  const Match parts = match_in(line, frame);
  if (parts.empty()) return std::nullopt;
  const std::string path = parts[2];
  const Match name = match_in(path, module);
  // After a dot come only the compiler's marks, such as ".cold".
  const std::string function = parts.str(4).substr(0, parts.str(4).find('.'));
  return Frame{.depth = parts[1],
               .module = name.empty() ? "?" : name.str(1),
               .offset = parts[3],
               .function = public_name(function, ""),
               .suffix = parts[6].matched ? " at " + parts.str(6) : parts.str(5)};
}

/// The device and driver are left out: the page shows the ones that the host registered.
std::optional<std::string> parse_field(std::string_view line) {
  static const std::regex field(
      R"(^ *(backend +(?:opencl|clfft|cpu)|last call +(?:cl(?:fft)?[A-Z][A-Za-z]{1,40}|none to OpenCL))"
      R"(|thread +(?:main|not the main one)|address +0x[\da-f]{1,16}|it left no stack trace)"
      R"(|build +\d+\.\d+\.\d+(?: [\da-f]{40})?|series +(?:not yet begun|\d+ of \d+))(?: |$))"
      R"((?:.*(, after template \d+ of \d+))?)");
  const Match match = match_in(line, field);
  return match.empty() ? std::nullopt : std::optional(match.str(1) + match.str(2));
}

/// The lines that our programs logged as warnings or errors, or a trace's first without that prefix.
std::vector<std::size_t> find_messages(std::span<const std::string_view> lines) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < lines.size() && found.size() < max_messages_read; ++i) {
    const auto has = [&](std::string_view part) { return lines[i].find(part) != std::string_view::npos; };
    if (has(" error: ") || has(" warning: ") || has(": pulsegrid-app ")) found.push_back(i);
  }
  return found;
}

/// Reads what wrapper/crashes/crash_report.cpp writes.
std::optional<CrashReport> find_crash_report(std::span<const std::string_view> lines) {
  static const std::regex headline(
      R"(\b(crash|hang|killed)( in (?:unknown code|Pulsegrid's own code|the OpenCL driver)"
      R"(|a library that Pulsegrid uses))?(?: \(.*\))?: pulsegrid-app )"
      R"((made no progress for \d+ s|ended with (?:signal|exit code) \d+))");
  for (const std::size_t first : find_messages(lines)) {
    const Match match = match_in(lines[first], headline);
    if (match.empty()) continue;
    CrashReport report{.kind = match[1], .culprit = match[2], .ending = match[3]};
    for (const auto line : lines.subspan(first + 1, std::min(max_report_lines, lines.size() - first - 1))) {
      if (!line.starts_with(' ')) break;
      if (auto frame = parse_frame(line)) report.frames.push_back(std::move(*frame));
      if (auto field = parse_field(line)) report.fields.push_back(std::move(*field));
    }
    return report;
  }
  return std::nullopt;
}

/// The phrases of these lines that `pattern` matches, in order.
std::vector<std::string> find_phrases(std::span<const std::string_view> lines, const std::regex& pattern) {
  std::vector<std::string> phrases;
  for (const std::size_t index : find_messages(lines)) {
    const Match match = match_in(lines[index], pattern);
    if (!match.empty() && phrases.size() < max_events) phrases.push_back(match[0]);
  }
  return phrases;
}

constexpr const char* known_errors =
    R"(\b(?:cl(?:fft)?[A-Z][A-Za-z]{1,40}|a kernel) failed with error -?\d+(?: \(CL_[A-Z_]{1,40}\))?)"
    R"(|cannot build our kernels|the driver ended the program)"
    R"(|the device gave a wrong answer|too little memory|out of memory|there is no usable OpenCL device)"
    R"(|OpenCL does not offer the assigned GPU|No space left on device|Permission denied)";

constexpr const char* known_restarts =
    R"(pulsegrid-app (?:made no progress|ended with (?:signal|exit code) \d+)(?:; giving up after \d+ restarts)?)";

/// These crash only on behalf of their callers.
bool is_system_library(const Frame& frame) {
  static const std::regex names(R"(^(libc[.-]|libm\.|libstdc\+\+|libgcc_s|libpthread|ld-linux))");
  return std::regex_search(frame.module, names);
}

std::string signature_of(const CrashReport& report) {
  // Where a hung or killed program stood is chance.
  std::string signature = report.kind + report.culprit;
  if (report.kind != "crash") return signature;
  signature += ": " + report.ending;
  const auto frame = std::ranges::find_if_not(report.frames, is_system_library);
  if (frame == report.frames.end()) return signature;
  // A function keeps its name from one build to the next, but not its offset.
  return fmt::format("{}, at {}{}", signature, frame->module,
                     frame->function.empty() ? frame->offset : " " + frame->function);
}

}  // namespace

bool has_crash_report(std::string_view log) {
  // Every report's log comes here, and the first test settles nearly all.
  return log.find(": pulsegrid-app ") != std::string_view::npos && find_crash_report(split_lines(log));
}

std::string failure_signature(std::string_view problem, std::string_view log) {
  static const std::regex error(known_errors);
  const auto lines = split_lines(log);
  if (const auto report = find_crash_report(lines)) return signature_of(*report);
  const auto errors = find_phrases(lines, error);
  return errors.empty() ? public_name(problem, "it failed") : errors.front();
}

std::string public_trace(std::string_view log) {
  static const std::regex event(fmt::format("{}|{}", known_errors, known_restarts));
  const auto lines = split_lines(log);
  const auto report = find_crash_report(lines);
  if (!report) return fmt::format("{}", fmt::join(find_phrases(lines, event), "\n"));

  std::string text = fmt::format("{}{}: pulsegrid-app {}", report->kind, report->culprit, report->ending);
  for (const auto& field : report->fields) text += "\n  " + field;
  for (const auto& frame : report->frames) {
    text += fmt::format("\n  #{:<2} {}{}", frame.depth, frame.module, frame.offset);
    if (!frame.function.empty()) text += fmt::format(" {}{}", frame.function, frame.suffix);
  }
  return text;
}

}  // namespace pulsegrid::server::views
