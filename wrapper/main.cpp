#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <memory>

#include "common/app_interface/search_flags.hpp"
#include "common/flag_checks.hpp"
#include "common/program.hpp"
#include "wrapper/drivers/doctor.hpp"
#include "wrapper/drivers/probe.hpp"
#include "wrapper/hosts/boinc_host.hpp"
#include "wrapper/hosts/soft_links.hpp"
#include "wrapper/hosts/standalone_host.hpp"
#include "wrapper/supervision/supervisor.hpp"

namespace pulsegrid::wrapper {
namespace {

std::unique_ptr<Host> make_host() {
  if (BoincHost::is_present()) return std::make_unique<BoincHost>();
  return std::make_unique<StandaloneHost>();
}

struct Invocation {
  SearchFlags flags;
  Patience patience;
  int search_code = 0;  ///< BOINC's exit codes go beyond ours.
};

int search(const Invocation& invocation) {
  require_complete(invocation.flags);
  SignalQueue signals;
  const auto host = make_host();
  const SearchFlags flags = host->adapt(with_links_resolved(invocation.flags));
  return host->conclude(Supervisor(*host, signals, invocation.patience).run(flags));
}

void add_doctor(CLI::App& app, const Patience& patience) {
  auto* doctor = app.add_subcommand("doctor", "Say what each OpenCL driver offers, or why it does not");
  doctor->fallthrough();
  doctor->footer("Example: pulsegrid-wrapper doctor --retest");
  const auto* json = doctor->add_flag("--json")->description("Print JSON");
  const auto* retest = doctor->add_flag("--retest")->description("Repeat self-tests that have been passed");
  doctor->callback([json, retest, &patience] {
    const DeviceList list =
        Prober({.deadline_s = patience.probe_deadline_s, .retest = retest->count() > 0}).probe();
    fmt::print("{}", *json ? doctor_json(list) : doctor_text(list));
  });
}

void define(Invocation& invocation, CLI::App& app) {
  add_search_flags(app, invocation.flags);
  const auto add_seconds = [&](const char* name, double& seconds, const char* description) {
    app.add_option(name, seconds, description)->capture_default_str()->check(between(0.01, 1e6));
  };
  add_seconds("--hang-limit", invocation.patience.hang_limit_s,
              "The fewest seconds without progress that are a hang");
  add_seconds("--probe-deadline", invocation.patience.probe_deadline_s,
              "Seconds for a driver to list its devices");
  add_doctor(app, invocation.patience);
  app.footer("Example: pulsegrid-wrapper -i beam.binary -t orbits.bank -o beam.cand");
  app.callback([&] {
    if (app.get_subcommands().empty()) invocation.search_code = search(invocation);
  });
}

}  // namespace
}  // namespace pulsegrid::wrapper

int main(int argc, char** argv) {
  using namespace pulsegrid::wrapper;
  Invocation invocation;
  const int code = pulsegrid::run_program(
      "pulsegrid-wrapper", "Runs a pulsar search under supervision, alone or for a BOINC client", argc, argv,
      std::bind_front(define, std::ref(invocation)));
  return code != 0 ? code : invocation.search_code;
}
