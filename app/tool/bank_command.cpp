#include <spdlog/spdlog.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include "app/filterbank/filterbank_file.hpp"
#include "app/io/list_flags.hpp"
#include "app/io/series_file.hpp"
#include "app/run/backends.hpp"
#include "app/search/parallel.hpp"
#include "app/tool/bank_summary.hpp"
#include "app/tool/commands.hpp"
#include "app/tool/progress_bar.hpp"
#include "app/tool/search/plan.hpp"
#include "common/error.hpp"
#include "common/search/bank_file.hpp"

namespace pulsegrid {
namespace {

struct BankFlags {
  BankRequest request;
  std::string method = "stochastic";
  std::string recording;  ///< Empty where the duration is given.
  std::string output;
  ListFlags measured;
  bool estimate = false;
  std::size_t signals = default_coverage_signals;
  double sample_time_s = 64e-6;
  std::optional<double> padding;
  SearchFlags machine;
  bool no_timing = false;
  bool json = false;

  [[nodiscard]] unsigned threads() const { return threads_for(machine.threads); }
};

void take_length_from_recording(BankFlags& flags) {
  const auto take = [&](std::size_t samples, double sample_time_s) {
    flags.sample_time_s = sample_time_s;
    flags.request.region.duration_s = static_cast<double>(samples) * sample_time_s;
  };
  if (is_filterbank(flags.recording)) {
    const FilterbankFile file(flags.recording);
    return take(file.spectra(), file.sample_time_s());
  }
  const SeriesHeader header = read_series_header(flags.recording);
  take(header.samples, header.sample_time_s);
}

/// A slip in --out must cost neither a recording nor the minutes that a large bank takes.
void check_bank_destination(const std::filesystem::path& path) {
  if (::access(std::filesystem::absolute(path).parent_path().c_str(), W_OK) != 0) {
    throw errno_error(ExitCode::cannot_write, path.string(), "cannot write in its folder");
  }
  if (!std::filesystem::exists(path)) return;
  try {
    if (std::filesystem::is_regular_file(path) &&
        (std::filesystem::is_empty(path) || !read_bank(path).empty()))
      return;
  } catch (const Error& error) {
    spdlog::debug("{}", error.what());
  }
  throw Error(ExitCode::usage, "{}: it exists and is not a bank, so it is left alone; choose another name",
              path.string());
}

std::vector<Orbit> build_and_write(const BankFlags& flags, BankSummary& summary) {
  check_bank_destination(flags.output);
  const Stopwatch building;
  ProgressBar progress("Building the bank");
  auto bank = build_bank(flags.request, flags.threads(), [&](double done) {
    progress.show(done);
    return true;
  });
  summary.build_time_s = building.elapsed_s();
  write_bank(flags.output, bank);
  return bank;
}

std::optional<TimedSearch> time_bank_search(const BankFlags& flags, std::span<const Orbit> bank) try {
  const double length = std::round(flags.request.region.duration_s / flags.sample_time_s);
  require_within("the sample count, from the duration and --sample-time,", length, min_samples, max_samples);
  const auto samples = static_cast<std::uint32_t>(length);
  const SearchSettings settings = fit_settings(samples, flags.sample_time_s, {.padding = flags.padding});
  return TimedSearch{samples, settings.padding,
                     time_search(*make_backend(flags.machine), bank, samples, flags.sample_time_s, settings)};
} catch (const Error& error) {
  // The bank and its coverage stand without it.
  spdlog::warn("cannot time a search: {}", error.what());
  return std::nullopt;
}

void warn_of_random_shortfall(const BankRequest& request, const Coverage& coverage) {
  const double covered = coverage.by_metric.coverage(request.mismatch);
  if (covered >= request.coverage) return;
  spdlog::warn(
      "the bank covers {:.1f}%, not {}%: a random bank's size allows nothing for the region's faces, and "
      "--method stochastic does",
      100 * covered, 100 * request.coverage);
}

BankSummary make_or_measure(const BankFlags& flags) {
  const BankRequest& request = flags.request;
  BankSummary summary{.request = request, .templates = estimate_bank_size(request)};
  if (flags.estimate) return summary;
  const bool builds = flags.measured.bank.empty();
  const auto bank = builds ? build_and_write(flags, summary) : flags.measured.read_templates();
  summary.file = builds ? flags.output : flags.measured.bank;
  summary.templates = static_cast<double>(bank.size());
  summary.coverage = measure_coverage(request.region, bank, flags.signals, request.seed, flags.threads());
  if (builds && request.method == BankMethod::random) warn_of_random_shortfall(request, *summary.coverage);
  if (!flags.no_timing) summary.search = time_bank_search(flags, bank);
  return summary;
}

void bank_command(BankFlags flags) {
  require_within("--sample-time", flags.sample_time_s, 1e-9, 1e3);
  require_within("--padding", flags.padding.value_or(1), 1, 10);
  if (flags.method == "random") flags.request.method = BankMethod::random;
  if (!flags.recording.empty()) take_length_from_recording(flags);
  const BankSummary summary = make_or_measure(flags);
  fmt::print("{}", flags.json ? bank_json(summary) : bank_text(summary));
}

void add_region_flags(CLI::App& command, BankRegion& region) {
  command.option_defaults()->group("Region");
  command.add_option("-f,--max-frequency", region.max_frequency_hz, "Highest harmonic to keep coherent, Hz");
  command.add_option("--min-orbit", region.min_period_s, "Shortest orbital period, s");
  command.add_option("--max-orbit", region.max_period_s, "Longest, s [the longest that smears a signal]");
  command.add_option("--companion-mass", region.max_companion_mass, "Heaviest companion, solar masses");
  command.add_option("--pulsar-mass", region.min_pulsar_mass, "Lightest pulsar, solar masses");
  command.add_option("--alpha", region.alpha, "Largest sine of the inclination at those masses");
}

void add_coverage_flags(CLI::App& command, BankFlags& flags) {
  BankRequest& request = flags.request;
  command.option_defaults()->group("Coverage");
  command.add_option("--mismatch", request.mismatch, "Fraction of its power that a covered signal may lose");
  command.add_option("--coverage", request.coverage, "Fraction of signals to cover");
  command
      .add_option("--method", flags.method,
                  "random is the textbook's: quicker to build, but larger and leakier")
      ->check(CLI::IsMember({"stochastic", "random"}));
  command.add_option("--seed", request.seed, "The same seed gives the same bank");
  command.add_option("--signals", flags.signals, "Fresh signals of each kind to measure on")
      ->check(CLI::Range(100, 10'000'000));
}

void add_timing_flags(CLI::App& command, BankFlags& flags, CLI::Option* recording) {
  command.option_defaults()->group("Cost of a search");
  command.add_option("--sample-time", flags.sample_time_s, "Seconds")->excludes(recording);
  command.add_option("-P,--padding", flags.padding, "Padding factor, 1 to 10 [as for search]");
  add_backend_flags(command, flags.machine);
  command.add_flag("--no-timing", flags.no_timing, "Do not time a search");
}

}  // namespace

void define_bank(CLI::App& app) {
  const auto flags = std::make_shared<BankFlags>();
  CLI::App& command = *app.add_subcommand("bank", "Build a bank of trial orbits, or measure one");
  CLI::App& length = *command.add_option_group("Length of the data")->require_option(1);
  CLI::Option* const recording =
      length.add_option("--for", flags->recording, "That of this series or filterbank")->type_name("FILE");
  length.add_option("--duration", flags->request.region.duration_s, "Seconds");
  CLI::App& action = *command.add_option_group("What to do")->require_option(1);
  action.add_option("-o,--out", flags->output, "Build a bank and write it here")->type_name("FILE");
  action.add_option("--measure", flags->measured.bank, "Measure this bank over the region")
      ->type_name("FILE");
  action.add_flag("--estimate", flags->estimate, "Only say about how many templates a bank needs");
  add_bank_layout_flag(command, flags->measured);
  command.add_flag("--json", flags->json, "Print the summary as JSON");
  command.option_defaults()->always_capture_default();
  add_region_flags(command, flags->request.region);
  add_coverage_flags(command, *flags);
  add_timing_flags(command, *flags, recording);
  command.footer(
      "Examples:\n"
      "  pulsegrid bank --for pulsar.dat --out orbits.bank\n"
      "  pulsegrid bank --duration 1800 --min-orbit 14400 --companion-mass 0.3 --estimate\n"
      "  pulsegrid bank --duration 268 --measure stochastic_full.bank");
  command.callback([flags] { bank_command(*flags); });
}

}  // namespace pulsegrid
