// pulsegrid-validate: both scripts of BOINC's script_validator.

#include <spdlog/spdlog.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <filesystem>

#include "common/error.hpp"
#include "common/program.hpp"
#include "common/search/result_compare.hpp"

namespace pulsegrid {
namespace {

// What script_validator makes of an exit code. Any other means invalid, so ours for bad input must not leak.
constexpr int invalid_code = 1;
constexpr int retry_later_code = 3;

/// A missing file is the host's fault only if its folder is there; the rest are the server's.
bool is_out_of_reach(const std::filesystem::path& file) {
  if (::access(file.c_str(), R_OK) == 0) return false;
  return errno != ENOENT || ::access(std::filesystem::absolute(file).parent_path().c_str(), X_OK) != 0;
}

int verdict_on(const std::vector<std::string>& files) {
  for (const auto& file : files) {
    if (!is_out_of_reach(file)) continue;
    spdlog::error("{}", errno_error(ExitCode::failure, file, "cannot read it now").what());
    return retry_later_code;
  }
  try {
    const auto first = read_result(files.front());
    const auto comparison = compare_results(first.rows, read_result(files.back()).rows);
    for (const auto& difference : comparison.differences) spdlog::info("{}", difference);
    return comparison.agrees() ? 0 : invalid_code;
  } catch (const Error& error) {
    spdlog::info("{}", error.what());
    return invalid_code;
  }
}

}  // namespace
}  // namespace pulsegrid

int main(int argc, char** argv) {
  std::vector<std::string> files;
  int verdict = 0;
  const auto define = [&](CLI::App& app) {
    app.add_option("RESULT", files, "One result to check, or two to compare")->expected(1, 2)->required();
    app.footer(
        "It exits with 0 for valid or matching, 1 for neither, and 3 if it should be asked again later.\n"
        "Example: script_validator --app pulsegrid --init_script pulsegrid-validate --compare_script "
        "pulsegrid-validate");
    app.callback([&] { verdict = pulsegrid::verdict_on(files); });
  };
  const int code =
      pulsegrid::run_program("pulsegrid-validate", "Judges results for a BOINC server", argc, argv, define);
  // Our own failure, such as a lack of memory, says nothing of the result.
  return code == 0 ? verdict : pulsegrid::retry_later_code;
}
