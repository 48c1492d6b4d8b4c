#pragma once

#include <nlohmann/json.hpp>

#include "common/app_interface/app_reports.hpp"
#include "common/text.hpp"
#include "tests/wrapper/fake_programs.hpp"

namespace pulsegrid::test {

/// The real wrapper beside a scripted app, and a folder to run it in.
class WrapperFixture : public ::testing::Test {
 protected:
  /// A script that runs until SIGTERM, which it answers as the app does.
  static constexpr const char* endless = R"(trap ': > "$notes/checkpointed"; exit 8' TERM
                                            echo $$ > "$notes/pid"
                                            while :; do sleep 0.02; done)";

  /// The script can use $run, its number from 1; $notes, a folder; and `progress DONE SAVED`, of 100.
  void set_app(const std::string& search, const std::string& list_devices = "exit 99") {
    write_script(bin_, "pulsegrid-app",
                 fmt::format(R"(notes=$(dirname "$0")
      if [ "$1" = --list-devices ]; then {}; exit; fi
      if [ "$1" = --self-test ]; then exit; fi
      if [ "$1" = --describe ]; then exec cat "$notes/needs.json"; fi
      echo "$@" >> "$notes/calls"
      run=$(wc -l < "$notes/calls")
      progress() {{
        printf '{{"series":0,"templates_done":%d,"templates_saved":%d,"templates_total":100}}\n' $1 $2 >&3
      }}
      {})",
                             list_devices, search));
  }

  /// The shell command that prints these devices.
  std::string listing(const DeviceList& list) {
    return "cat " + bin_.write("devices.json", nlohmann::json(list).dump());
  }

  std::string one_gpu() { return listing({{fake_gpu(0, "NVIDIA Corporation", "CUDA")}}); }

  [[nodiscard]] Command command(std::vector<std::string> arguments = {"-i", "in", "-t", "bank", "-o",
                                                                      "out"}) const {
    arguments.insert(arguments.begin(), wrapper_);
    return {.arguments = arguments,
            .folder = work_.path(),
            .environment = {{"TMPDIR", temporary_.path()},
                            {"OCL_ICD_VENDORS", "libscripted.so"},
                            {"OCL_ICD_FILENAMES", ""},
                            {"XDG_CACHE_HOME", bin_ / "cache"}}};
  }

  static CapturedRun finish(const Command& command) {
    return run_and_capture(command, std::chrono::minutes(5));
  }

  /// The arguments of each run of the app.
  [[nodiscard]] std::vector<std::string> calls() const {
    const auto text = std::filesystem::exists(bin_ / "calls") ? bin_.read("calls") : "";
    const auto lines = split_lines(text);
    return {lines.begin(), lines.end()};
  }

  ScratchFolder bin_;
  ScratchFolder work_;
  ScratchFolder temporary_;
  std::string wrapper_ = copy_program(bin_, "pulsegrid-wrapper");
};

}  // namespace pulsegrid::test
