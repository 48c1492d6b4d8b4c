#include "wrapper/crashes/stack_trace.hpp"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

#include "common/hash.hpp"

namespace pulsegrid::wrapper {
namespace {

constexpr std::size_t max_frames = 40;
constexpr std::size_t max_record_bytes = CrashRecord::maps_offset + (8 << 20);

/// libdw wants a number for the process and its thread, though it looks at neither.
constexpr pid_t dead_thread = 1;

struct Unwinding {
  StackTrace trace;
  std::string_view stack;
  Dwfl* modules = nullptr;
};

/// Without parameters, template arguments and anonymous namespaces, which would fill the line.
std::string demangled(const char* symbol) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  if (!name) return symbol;
  std::string brief;
  int depth = 0;
  for (const char letter : std::string_view(name.get())) {
    if ((letter == ')' || letter == '>') && depth > 0) --depth;
    if (depth == 0) brief += letter;
    if (letter == '(' || letter == '<') ++depth;
  }
  for (auto at = brief.find("::()::"); at != std::string::npos; at = brief.find("::()::")) brief.erase(at, 4);
  return brief;
}

/// Where the address lies in an inlined call, the place of that call in the function that the symbol names.
std::string outermost_call(Dwfl_Module* module, Dwarf_Addr address) {
  Dwarf_Addr bias = 0;
  Dwarf_Die* const unit = ::dwfl_module_addrdie(module, address, &bias);
  Dwarf_Die* found = nullptr;
  if (unit == nullptr || ::dwarf_getscopes(unit, address - bias, &found) <= 0) return {};
  const std::unique_ptr<Dwarf_Die, decltype(&std::free)> innermost(found, std::free);
  const int count = ::dwarf_getscopes_die(innermost.get(), &found);
  if (count <= 0) return {};
  const std::unique_ptr<Dwarf_Die, decltype(&std::free)> scopes(found, std::free);

  Dwarf_Word file = 0;
  Dwarf_Word line = 0;
  for (Dwarf_Die& scope : std::span(scopes.get(), count)) {
    if (::dwarf_tag(&scope) != DW_TAG_inlined_subroutine) continue;
    Dwarf_Attribute attribute;
    ::dwarf_formudata(::dwarf_attr(&scope, DW_AT_call_file, &attribute), &file);
    ::dwarf_formudata(::dwarf_attr(&scope, DW_AT_call_line, &attribute), &line);
  }
  Dwarf_Files* files = nullptr;
  if (line == 0 || ::dwarf_getsrcfiles(unit, &files, nullptr) != 0) return {};
  const char* const name = ::dwarf_filesrc(files, file, nullptr, nullptr);
  return name != nullptr ? fmt::format("{}:{}", name, line) : "";
}

std::string source_of(Dwfl_Module* module, Dwarf_Addr address) {
  if (auto call = outermost_call(module, address); !call.empty()) return call;
  int line = 0;
  const char* const file =
      ::dwfl_lineinfo(::dwfl_module_getsrc(module, address), nullptr, &line, nullptr, nullptr, nullptr);
  return file != nullptr ? fmt::format("{}:{}", file, line) : "";
}

Frame describe_address(Dwfl* modules, Dwarf_Addr address) {
  Dwfl_Module* const module = ::dwfl_addrmodule(modules, address);
  if (module == nullptr) return {.module_offset = address};
  Dwarf_Addr bias = 0;
  Frame frame{.module =
                  ::dwfl_module_info(module, nullptr, &bias, nullptr, nullptr, nullptr, nullptr, nullptr)};
  ::dwfl_module_getelf(module, &bias);
  frame.module_offset = address - bias;

  const unsigned char* id = nullptr;
  GElf_Addr unused = 0;
  if (const int bytes = ::dwfl_module_build_id(module, &id, &unused); bytes > 0) {
    frame.build_id = to_hex({reinterpret_cast<const char*>(id), static_cast<std::size_t>(bytes)});
  }
  GElf_Sym symbol;
  const char* const name =
      ::dwfl_module_addrinfo(module, address, &frame.function_offset, &symbol, nullptr, nullptr, nullptr);
  if (name != nullptr) frame.function = demangled(name);
  frame.source = source_of(module, address);
  return frame;
}

int add_frame(Dwfl_Frame* state, void* context) {
  auto& unwinding = *static_cast<Unwinding*>(context);
  Dwarf_Addr address = 0;
  bool is_exact = false;
  if (!::dwfl_frame_pc(state, &address, &is_exact)) return DWARF_CB_ABORT;
  // A return address may belong to the line after the call.
  unwinding.trace.frames.push_back(describe_address(unwinding.modules, is_exact ? address : address - 1));
  return unwinding.trace.frames.size() < max_frames ? DWARF_CB_OK : DWARF_CB_ABORT;
}

pid_t next_thread(Dwfl*, void* context, void** thread_context) {
  return std::exchange(*thread_context, context) == nullptr ? dead_thread : 0;
}

bool read_stack(Dwfl*, Dwarf_Addr address, Dwarf_Word* word, void* context) {
  const auto& unwinding = *static_cast<Unwinding*>(context);
  const Dwarf_Addr offset = address - unwinding.trace.record.stack_address;
  if (offset > unwinding.stack.size() - sizeof *word) return false;
  std::memcpy(word, &unwinding.stack[offset], sizeof *word);
  return true;
}

bool set_registers(Dwfl_Thread* thread, void* context) {
  const CrashRecord& record = static_cast<Unwinding*>(context)->trace.record;
  ::dwfl_thread_state_register_pc(thread, record.program_counter);
  const auto count = std::min<unsigned>(record.register_count, record.registers.size());
  return ::dwfl_thread_state_registers(thread, 0, count, record.registers.data());
}

void unwind(Unwinding& unwinding, std::string maps) {
  static constexpr Dwfl_Callbacks finders{.find_elf = ::dwfl_linux_proc_find_elf,
                                          .find_debuginfo = ::dwfl_standard_find_debuginfo};
  static constexpr Dwfl_Thread_Callbacks readers{
      .next_thread = next_thread, .memory_read = read_stack, .set_initial_registers = set_registers};
  ::unsetenv("DEBUGINFOD_URLS");  // libdw would ask the network for symbols.
  const std::unique_ptr<Dwfl, decltype(&::dwfl_end)> modules(::dwfl_begin(&finders), ::dwfl_end);
  const std::unique_ptr<FILE, int (*)(FILE*)> file(::fmemopen(maps.data(), maps.size(), "r"), std::fclose);
  if (!modules || !file) return;
  unwinding.modules = modules.get();
  ::dwfl_linux_proc_maps_report(modules.get(), file.get());
  ::dwfl_report_end(modules.get(), nullptr, nullptr);
  if (::dwfl_attach_state(modules.get(), nullptr, dead_thread, &readers, &unwinding)) {
    ::dwfl_getthread_frames(modules.get(), dead_thread, add_frame, &unwinding);
  }
}

}  // namespace

std::optional<StackTrace> read_stack_trace(int descriptor) {
  if (::lseek(descriptor, 0, SEEK_END) <= static_cast<off_t>(CrashRecord::maps_offset)) return std::nullopt;
  std::string bytes(max_record_bytes, '\0');
  bytes.resize(
      std::max<ssize_t>(::pread(descriptor, bytes.data(), bytes.size(), 0), CrashRecord::maps_offset));
  Unwinding unwinding{
      .stack = std::string_view(bytes).substr(CrashRecord::stack_offset, CrashRecord::stack_bytes)};
  CrashRecord& record = unwinding.trace.record;
  std::copy_n(bytes.data(), sizeof record, reinterpret_cast<char*>(&record));
  if (record.signal == 0) return std::nullopt;
  record.last_call.back() = '\0';
  unwind(unwinding, bytes.substr(CrashRecord::maps_offset));
  return unwinding.trace;
}

}  // namespace pulsegrid::wrapper
