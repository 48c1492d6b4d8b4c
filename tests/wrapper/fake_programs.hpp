#pragma once

#include <fstream>

#include "common/app_interface/app_reports.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {

inline DeviceInfo fake_gpu(unsigned index, const char* vendor, const char* platform) {
  return {.index = index, .is_gpu = true, .name = "Card", .vendor = vendor, .platform_name = platform};
}

/// Writes a shell script that stands in for one of our programs.
inline std::string write_script(const ScratchFolder& folder, std::string_view name, const std::string& body) {
  auto path = folder.write(name, "#!/bin/sh\n" + body + "\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

/// Our programs run their siblings, so a copy runs the scripts beside it.
inline std::string copy_program(const ScratchFolder& folder, std::string_view name) {
  std::filesystem::copy_file(program(name), folder / name);
  return folder / name;
}

/// The process id that a script writes to this file, once it has.
inline pid_t await_pid(const std::filesystem::path& file) {
  pid_t pid = 0;
  EXPECT_TRUE(eventually([&] { return static_cast<bool>(std::ifstream(file) >> pid); })) << file;
  return pid;
}

/// The kernel's letter for a process's state: 'T' if it is stopped, 'Z' if it has ended.
inline char process_state(pid_t pid) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), line);
  return line.empty() ? 'Z' : line.at(line.rfind(')') + 2);
}

}  // namespace pulsegrid::test
