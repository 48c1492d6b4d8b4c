#include <CLI/CLI.hpp>

#include "app/tool/commands.hpp"
#include "app/tool/report/page.hpp"
#include "app/tool/report/timing.hpp"
#include "common/error.hpp"
#include "common/files.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t max_reported = 50;

struct ReportFlags {
  std::string folder = default_search_folder;
  std::size_t top = 5;
};

void report_command(const ReportFlags& flags) {
  const std::filesystem::path folder = flags.folder;
  const Findings findings = read_findings(folder);
  const std::vector<Portrait> portraits = portray(findings, flags.top);
  for (std::size_t i = 0; i < portraits.size(); ++i) {
    write_file_atomically(folder / par_file_name(i + 1), par_file(portraits[i]));
  }
  write_file_atomically(folder / "report.html", report_page(findings, portraits));
  fmt::print("{}\n", (folder / "report.html").string());
}

}  // namespace

void define_report(CLI::App& app) {
  const auto flags = std::make_shared<ReportFlags>();
  CLI::App& command =
      *app.add_subcommand("report", "Refine and fold a search's best candidates into one HTML page");
  command.option_defaults()->always_capture_default();
  command.add_option("folder", flags->folder, "The search's --out, where the page and the .par files go");
  command.add_option("--top", flags->top, "Candidates to fold")
      ->check(CLI::Range(std::size_t{1}, max_reported));
  command.footer("Example:\n  pulsegrid search beam.fil --out beam && pulsegrid report beam");
  command.callback([flags] { report_command(*flags); });
}

}  // namespace pulsegrid
