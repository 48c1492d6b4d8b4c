#include "tests/support/fake_driver/injector.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <sstream>
#include <thread>

/// Exported, so that a stack trace can name it.
extern "C" [[gnu::visibility("default"), gnu::noinline]] void fake_driver_segfault() {
  static int* volatile nowhere = nullptr;
  *nowhere = 1;
}

namespace pulsegrid::fake {
namespace {

std::string beside_library(const char* suffix) {
  static const std::string library = [] {
    Dl_info info{};
    ::dladdr(reinterpret_cast<void*>(&beside_library), &info);
    return std::filesystem::canonical(info.dli_fname).string();
  }();
  return library + suffix;
}

std::string contents_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

bool was_given(const std::string& argument) {
  static const std::string arguments = contents_of("/proc/self/cmdline");
  return argument.empty() || arguments.find('\0' + argument + '\0') != std::string::npos;
}

/// The log is how processes share the count of a fault's strikes.
bool claim_strike(std::size_t index) {
  const std::string entry = "fault " + std::to_string(index);
  std::istringstream log(contents_of(beside_library(".log")));
  unsigned struck = 0;
  for (std::string line; std::getline(log, line);) struck += line == entry ? 1 : 0;
  const Fault& fault = setup().faults[index];
  if (fault.processes != 0 && struck >= fault.processes) return false;
  log_event(entry);
  if (!fault.words.empty() && fault.at != "clBuildProgram") std::fprintf(stderr, "%s\n", fault.words.c_str());
  return true;
}

const Fault* striking_fault(std::string_view place) {
  struct History {
    unsigned arrivals = 0;
    bool struck = false;
  };
  static std::mutex mutex;
  static std::vector<History> histories(setup().faults.size());
  const std::scoped_lock lock(mutex);
  const Fault* striking = nullptr;
  for (std::size_t index = 0; index < histories.size(); ++index) {
    const Fault& fault = setup().faults[index];
    History& history = histories[index];
    if (history.struck && fault.action == Action::lose_device) return &fault;
    if (fault.at != place || !was_given(fault.argument)) continue;
    const bool is_due = ++history.arrivals == fault.nth;
    if (is_due) history.struck = claim_strike(index);
    if (history.struck && (is_due || fault.lasting)) striking = &fault;
  }
  return striking;
}

}  // namespace

const Setup& setup() {
  static const Setup read = [] {
    const std::string text = contents_of(beside_library(".json"));
    return text.empty() ? Setup{} : parse_setup(text);
  }();
  return read;
}

void log_event(std::string_view line) {
  std::ofstream(beside_library(".log"), std::ios::app) << line << '\n';
}

const Fault* arrive_at(std::string_view place) {
  const Fault* const fault = striking_fault(place);
  if (fault == nullptr) return nullptr;
  switch (fault->action) {
    case Action::segfault:
      fake_driver_segfault();
      return nullptr;
    case Action::segfault_in_thread:
      std::thread(fake_driver_segfault).join();
      return nullptr;
    case Action::abort:
      std::abort();
    case Action::exit:
      std::exit(fault->status);
    case Action::hang:
      while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    case Action::delay:
      std::this_thread::sleep_for(std::chrono::duration<double>(fault->factor));
      return nullptr;
    default:
      return fault;
  }
}

}  // namespace pulsegrid::fake
