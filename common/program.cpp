#include "common/program.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <CLI/CLI.hpp>

#include <new>

#include "common/error.hpp"
#include "common/manual.hpp"

namespace pulsegrid {

int run_program(const std::string& name, const std::string& description, int argc, char** argv,
                const std::function<void(CLI::App&)>& define) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt(name));
  spdlog::set_pattern("%H:%M:%S %n %l: %v");
  const auto fail = [](ExitCode code, std::string_view message) {
    spdlog::error("{}", message);
    return static_cast<int>(code);
  };

  CLI::App app(description, name);
  try {
    app.set_version_flag("--version", name + " " PULSEGRID_VERSION);
    define(app);
    add_manual_flags(app);
    app.parse(argc, argv);
    return static_cast<int>(ExitCode::success);
  } catch (const CLI::ParseError& error) {
    return static_cast<int>(app.exit(error) == 0 ? ExitCode::success : ExitCode::usage);
  } catch (const Error& error) {
    return fail(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return fail(ExitCode::out_of_memory, "out of memory");
  } catch (const std::exception& error) {
    return fail(ExitCode::failure, error.what());
  }
}

std::filesystem::path sibling_program(std::string_view name) {
  const auto self = std::filesystem::read_symlink("/proc/self/exe");
  const auto own_name = self.filename().string();
  return self.parent_path() /
         (std::string(name) + own_name.substr(std::min(own_name.find("__"), own_name.size())));
}

}  // namespace pulsegrid
