#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <memory>

#include "common/program.hpp"
#include "common/search_flags.hpp"
#include "wrapper/boinc_host.hpp"
#include "wrapper/doctor.hpp"
#include "wrapper/probe.hpp"
#include "wrapper/soft_links.hpp"
#include "wrapper/standalone_host.hpp"
#include "wrapper/supervisor.hpp"

namespace pulsegrid::wrapper {
namespace {

std::unique_ptr<Host> make_host() {
  if (BoincHost::is_present()) return std::make_unique<BoincHost>();
  return std::make_unique<StandaloneHost>();
}

int search(const SearchFlags& flags) {
  require_complete(flags);
  SignalQueue signals;
  const auto host = make_host();
  return host->conclude(Supervisor(*host, signals).run(host->adapt(with_links_resolved(flags))));
}

void add_doctor(CLI::App& app) {
  auto* doctor = app.add_subcommand("doctor", "List the OpenCL devices, or say why there are none");
  const auto* json = doctor->add_flag("--json")->description("Print JSON");
  doctor->callback([json] { fmt::print("{}", *json ? doctor_json(probe()) : doctor_text(probe())); });
}

struct Invocation {
  SearchFlags flags;
  int search_code = 0;  ///< BOINC's exit codes go beyond ours.
};

void define(Invocation& invocation, CLI::App& app) {
  add_search_flags(app, invocation.flags);
  add_doctor(app);
  app.footer("Example: pulsegrid-wrapper -i beam.binary -t orbits.bank -o beam.cand");
  app.callback([&] {
    if (app.get_subcommands().empty()) invocation.search_code = search(invocation.flags);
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
