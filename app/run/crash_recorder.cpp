#include "app/run/crash_recorder.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "app/opencl/runtime/late_binding.hpp"
#include "common/app_interface/crash_record.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t page_bytes = 4096;
int crash_descriptor = -1;

/// Returns the stack pointer.
std::uint64_t copy_registers([[maybe_unused]] const mcontext_t& machine,
                             [[maybe_unused]] CrashRecord& record) {
#if defined(__x86_64__)
  for (const int name : {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
                         REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP}) {
    record.registers[record.register_count++] = machine.gregs[name];
  }
  record.program_counter = machine.gregs[REG_RIP];
  return machine.gregs[REG_RSP];
#elif defined(__aarch64__)
  for (const auto value : machine.regs) record.registers[record.register_count++] = value;
  record.program_counter = machine.pc;
  return record.registers[record.register_count++] = machine.sp;
#else
  return 0;
#endif
}

/// A bare system call, as a sanitizer's pwrite would object to the pages beyond a stack.
void put(const void* bytes, std::size_t count, std::size_t offset) {
  ::syscall(SYS_pwrite64, crash_descriptor, bytes, count, offset);
}

/// The kernel refuses a page that is not there, where reading it ourselves would be a second crash.
void copy_stack(std::uint64_t address) {
  for (std::size_t done = 0; done < CrashRecord::stack_bytes; done += page_bytes) {
    put(reinterpret_cast<const void*>(address + done), page_bytes, CrashRecord::stack_offset + done);
  }
}

void copy_maps() {
  static std::array<char, page_bytes> block;
  const int maps = ::open("/proc/self/maps", O_RDONLY);
  std::size_t offset = CrashRecord::maps_offset;
  for (ssize_t count = 0; (count = ::read(maps, block.data(), block.size())) > 0; offset += count) {
    put(block.data(), count, offset);
  }
}

void record_and_die(int signal, siginfo_t* info, void* context) {
  static std::atomic_flag is_taken;
  while (is_taken.test_and_set()) ::pause();  // The thread that crashed first ends the process.

  const bool was_sent = info->si_code <= 0;
  CrashRecord record{.signal = signal,
                     .sender = was_sent && info->si_pid != ::getpid() ? info->si_pid : -1,
                     .fault_address = was_sent ? 0 : reinterpret_cast<std::uint64_t>(info->si_addr),
                     .is_main_thread = ::gettid() == ::getpid()};
  std::strncpy(record.last_call.data(), last_late_bound_call, record.last_call.size() - 1);
  const std::uint64_t stack_pointer = copy_registers(static_cast<ucontext_t*>(context)->uc_mcontext, record);
  constexpr std::uint64_t red_zone_bytes = 128;
  record.stack_address = (stack_pointer - red_zone_bytes) / page_bytes * page_bytes;
  copy_stack(record.stack_address);
  copy_maps();
  put(&record, sizeof record, 0);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void catch_signal(int signal) {
  struct sigaction action {};
  action.sa_sigaction = record_and_die;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  ::sigfillset(&action.sa_mask);
  ::sigaction(signal, &action, nullptr);
}

}  // namespace

void record_crashes(int descriptor) {
  crash_descriptor = descriptor;
  static std::array<char, 64 << 10> spare_stack;  // For when the main thread has overflowed its own.
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  ::sigaltstack(&stack, nullptr);
  catch_signal(SIGFPE);  // Never reclaimed: drivers for CPUs need it, as kernels may divide by zero.
  reclaim_crash_signals();
}

void reclaim_crash_signals() {
  if (crash_descriptor < 0) return;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, trace_signal()}) catch_signal(signal);
}

}  // namespace pulsegrid
