#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/app_interface/crash_record.hpp"

namespace pulsegrid::wrapper {

struct Frame {
  std::string module;  ///< The program's or library's path; empty if the address lies in none.
  std::string build_id;
  std::uint64_t module_offset = 0;  ///< As addr2line takes it.
  std::string function;             ///< Empty, like `source`, where the symbols do not say.
  std::uint64_t function_offset = 0;
  std::string source;  ///< "file:line"
};

struct StackTrace {
  CrashRecord record;
  std::vector<Frame> frames;  ///< The innermost first.
};

/// Unwinds the stack in the file that an app wrote as it died, if it wrote one.
std::optional<StackTrace> read_stack_trace(int descriptor);

}  // namespace pulsegrid::wrapper
