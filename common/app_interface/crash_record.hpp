#pragma once

// What a crashing pulsegrid-app writes to its --crash-fd: this header, a copy of the top of the stack, and
// the text of /proc/self/maps. That is all it takes to unwind the stack afterwards, so nobody needs ptrace,
// and the dying process looks nothing up.

#include <array>
#include <csignal>
#include <cstdint>

namespace pulsegrid {

struct CrashRecord {
  static constexpr std::size_t stack_offset = 4096;
  static constexpr std::size_t stack_bytes = 512 << 10;
  static constexpr std::size_t maps_offset = stack_offset + stack_bytes;

  std::int32_t signal = 0;
  std::int32_t sender = -1;  ///< The process that sent the signal, or -1 if a fault or the app itself did.
  std::uint64_t fault_address = 0;
  bool is_main_thread = false;
  std::array<char, 64> last_call{};  ///< Into OpenCL or clFFT.
  std::uint64_t stack_address = 0;   ///< Of the copy's first byte.
  std::uint64_t program_counter = 0;
  std::uint32_t register_count = 0;
  std::array<std::uint64_t, 32> registers{};  ///< By their DWARF numbers.
};

/// Asks a hung app to write its record and die.
inline int trace_signal() { return SIGRTMIN; }

}  // namespace pulsegrid
