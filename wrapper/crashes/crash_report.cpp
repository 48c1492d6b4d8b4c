#include "wrapper/crashes/crash_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"

namespace pulsegrid::wrapper {
namespace {

constexpr std::size_t max_name_bytes = 120;

std::string clipped(std::string_view text) {
  return printable(text.substr(0, max_name_bytes)) + (text.size() > max_name_bytes ? "..." : "");
}

/// Folders would give away a volunteer's name.
std::string file_name(const std::string& path) {
  return clipped(std::filesystem::path(path).filename().string());
}

bool is_one_of(const Frame& frame, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](auto name) { return file_name(frame.module).starts_with(name); });
}

bool is_ours(const Frame& frame) { return is_one_of(frame, {"pulsegrid-app"}); }

/// These crash only on behalf of their callers.
bool is_runtime(const Frame& frame) {
  return is_one_of(frame, {"libc.so", "libc-", "libm.so", "libstdc++", "libgcc_s", "libpthread", "ld-linux"});
}

std::string whose_code(const Attempt& attempt, const std::vector<Frame>& frames) {
  const auto culprit = std::ranges::find_if_not(frames, is_runtime);
  if (culprit == frames.end() || culprit->module.empty()) return "unknown code";
  if (is_ours(*culprit)) return "Pulsegrid's own code";
  const bool is_our_library = is_one_of(
      *culprit, {"libclFFT", "libfftw", "libgsl", "libhwy", "libz.", "libcrypto", "libfmt", "libspdlog"});
  return fmt::format(
      "{} ({})", attempt.device && !is_our_library ? "the OpenCL driver" : "a library that Pulsegrid uses",
      file_name(culprit->module));
}

std::string describe_frame(const Frame& frame) {
  std::string text =
      fmt::format("{}+{:#x}", frame.module.empty() ? "?" : file_name(frame.module), frame.module_offset);
  if (!frame.function.empty()) text += " " + clipped(frame.function);
  if (is_ours(frame) && !frame.source.empty()) {
    const std::filesystem::path source(frame.source);
    return text + " at " + clipped((source.parent_path().filename() / source.filename()).string());
  }
  return frame.function.empty() ? text : text + fmt::format("+{:#x}", frame.function_offset);
}

std::string describe_place(const Attempt& attempt, const Progress& progress) {
  const auto& inputs = attempt.flags.inputs;
  if (progress.templates_total == 0 || progress.series >= inputs.size()) return "not yet begun";
  const std::uint64_t bank = progress.templates_total / inputs.size();
  return fmt::format("{} of {} ({}), after template {} of {}", progress.series + 1, inputs.size(),
                     file_name(inputs[progress.series]), progress.templates_done - progress.series * bank,
                     bank);
}

std::string describe_trace(const StackTrace& trace) {
  const CrashRecord& record = trace.record;
  std::string text =
      fmt::format("  last call  {}\n  thread     {}\n",
                  record.last_call[0] != '\0' ? printable(record.last_call.data()) : "none to OpenCL",
                  record.is_main_thread ? "main" : "not the main one");
  if (record.fault_address != 0) text += fmt::format("  address    {:#x}\n", record.fault_address);
  const auto ours = std::ranges::find_if(trace.frames, is_ours);
  text += fmt::format("  build      {} {}\n", PULSEGRID_VERSION,
                      ours != trace.frames.end() ? ours->build_id : "");
  for (std::size_t depth = 0; depth < trace.frames.size(); ++depth) {
    text += fmt::format("  #{:<2} {}\n", depth, describe_frame(trace.frames[depth]));
  }
  return text;
}

}  // namespace

std::string crash_report(const Attempt& attempt, const RunEnding& ending) {
  const pid_t sender = ending.trace && !ending.was_hung ? ending.trace->record.sender : -1;
  std::string text = ending.was_hung ? "hang" : sender >= 0 ? "killed" : "crash";
  if (ending.trace) text += " in " + whose_code(attempt, ending.trace->frames);
  text += ": pulsegrid-app " + ending.describe();
  if (sender >= 0) text += fmt::format(", sent from outside by process {}", sender);
  text += fmt::format("\n  backend    {}\n", attempt.flags.backend);
  if (const auto& device = attempt.device) {
    text += fmt::format("  device     {} {}\n  driver     {} ({})\n", clipped(device->name),
                        device->pci_address, clipped(device->driver_version), file_name(device->driver));
  }
  text += fmt::format("  series     {}\n", describe_place(attempt, ending.progress));
  return std::string(
      trim(text + (ending.trace ? describe_trace(*ending.trace) : "  it left no stack trace")));
}

}  // namespace pulsegrid::wrapper
