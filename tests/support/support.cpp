#include "tests/support/support.hpp"

#include <algorithm>
#include <fstream>
#include <thread>

#include "common/files.hpp"
#include "common/stopwatch.hpp"

namespace pulsegrid::test {

std::string ScratchFolder::write(std::string_view name, std::string_view contents) const {
  std::ofstream(path() / name, std::ios::binary) << contents;
  return *this / name;
}

std::string ScratchFolder::read(std::string_view name) const { return read_file(path() / name, 1 << 30); }

std::string program(std::string_view name) { return std::filesystem::path(PULSEGRID_BIN_DIR) / name; }

CapturedRun run(const std::filesystem::path& folder, std::vector<std::string> arguments) {
  arguments.front() = program(arguments.front());
  return run_and_capture({.arguments = std::move(arguments), .folder = folder}, std::chrono::minutes(9));
}

std::filesystem::path shared_folder() {
  return std::filesystem::path(PULSEGRID_SOURCE_DIR).parent_path() / "shared";
}

bool eventually(const std::function<bool()>& holds) {
  const Stopwatch stopwatch;
  while (!holds()) {
    if (stopwatch.elapsed_s() > 240) return false;
    // Some conditions start a process, so a long wait asks less often.
    std::this_thread::sleep_for(
        std::chrono::duration<double>(std::clamp(stopwatch.elapsed_s() / 20, 0.005, 0.25)));
  }
  return true;
}

std::string error_message(ExitCode code, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(static_cast<int>(error.code()), static_cast<int>(code)) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

}  // namespace pulsegrid::test
