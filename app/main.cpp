#include <spdlog/spdlog.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <csignal>

#include "app/opencl/backends.hpp"
#include "app/run/backends.hpp"
#include "app/run/crash_recorder.hpp"
#include "app/run/exit_guard.hpp"
#include "app/run/runner.hpp"
#include "app/run/self_test.hpp"
#include "common/app_interface/app_reports.hpp"
#include "common/files.hpp"
#include "common/json_text.hpp"
#include "common/program.hpp"
#include "common/stop_signals.hpp"

namespace pulsegrid {
namespace {

struct AppFlags {
  SearchFlags search;
  bool list_devices = false;
  bool describe = false;
  bool self_test = false;
  int progress_descriptor = -1;
  int crash_descriptor = -1;
};

void print_json(const nlohmann::json& json) { fmt::print("{}", json_text(json)); }

SeriesFacts describe_series(const WorkUnit& work, std::size_t index) {
  const auto [header, observation, fingerprint] = work.load(index);
  const Shape& shape = observation.shape;
  return {.source = header.source,
          .start_mjd = static_cast<double>(header.start_mjd),
          .dispersion_measure = header.dispersion_measure,
          .sample_time_s = header.sample_time_s,
          .duration_s = header.samples * header.sample_time_s,
          .padded_duration_s = observation.duration_s(),
          .first_bin = shape.half_window(),
          .searched_bins = shape.has_bins_to_search() ? shape.fundamental_end - shape.half_window() : 0,
          .needs = estimate_needs({&shape, 1}, work.bank().size())};
}

void describe(SearchFlags flags) {
  flags.outputs.resize(flags.inputs.size());
  require_complete(flags);
  const WorkUnit work(flags);
  nlohmann::json answer = estimate_needs(work.shapes(), work.bank().size());
  for (std::size_t index = 0; index < flags.inputs.size(); ++index) {
    answer["each_series"].push_back(describe_series(work, index));
  }
  print_json(answer);
}

void search(const AppFlags& flags) {
  catch_stop_signals(SecondSignal::changes_nothing);
  std::signal(SIGPIPE, SIG_IGN);
  RunHooks hooks{.stop_requested = stop_was_requested};
  if (flags.progress_descriptor >= 0) {
    // A reader that has gone away is no reason to stop searching.
    hooks.report = [&](const Progress& progress) {
      reclaim_crash_signals();
      std::ignore =
          write_all(flags.progress_descriptor, json_text(nlohmann::json(progress), JsonStyle::one_line));
    };
  }
  run_search(flags.search, hooks);
}

void define(CLI::App& app, AppFlags& flags) {
  add_search_flags(app, flags.search);
  app.add_flag("--list-devices", flags.list_devices, "Print the OpenCL devices as JSON");
  app.add_flag("--describe", flags.describe, "Check the inputs and print what the search needs as JSON");
  app.add_option("--progress-fd", flags.progress_descriptor,
                 "Write progress to this descriptor, as lines of JSON");
  app.add_option("--crash-fd", flags.crash_descriptor,
                 "On a crash, write what a stack trace needs to this descriptor");
  app.add_flag("--self-test", flags.self_test,
               "Check the backend and device against the CPU on a simulated series");
  app.footer(
      "Example:\n  pulsegrid-app -i beam.bin4 -t orbits.bank -l mains.zap -A 0.08 -P 3 -f 400 -o beam.cand");
  app.callback([&flags] {
    if (flags.search.debug) spdlog::set_level(spdlog::level::debug);
    if (flags.crash_descriptor >= 0) record_crashes(flags.crash_descriptor);
    if (flags.list_devices) return print_json(opencl::list_devices());
    const ExitGuard guard;
    if (flags.self_test) return run_self_test(flags.search);
    if (flags.describe) return describe(flags.search);
    search(flags);
  });
}

}  // namespace
}  // namespace pulsegrid

int main(int argc, char** argv) {
  pulsegrid::AppFlags flags;
  return pulsegrid::run_program("pulsegrid-app", "Searches time series for pulsars in binary orbits.", argc,
                                argv, [&](CLI::App& app) { pulsegrid::define(app, flags); });
}
