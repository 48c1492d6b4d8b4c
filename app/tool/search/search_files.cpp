#include "app/tool/search/search_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/io/zap_file.hpp"
#include "app/run/work_unit.hpp"
#include "app/search/parallel.hpp"
#include "app/tool/progress_bar.hpp"
#include "app/tool/search/recording_search.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"
#include "common/search/bank_file.hpp"
#include "common/stop_signals.hpp"
#include "common/text.hpp"
#include "common/wording.hpp"

namespace pulsegrid {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_candidates_kept = 200;

std::string short_digest(const auto& values) { return digest_of(values).substr(0, 12); }

struct PlannedSearch {
  SearchDone summary;
  RecordingSearch search;
};

void use_given_bank(const SearchRequest& request, const std::vector<Orbit>& bank, SearchDone& summary) {
  summary.bank = fs::absolute(request.folder) / fmt::format("{}.bank", short_digest(bank));
  summary.templates = bank.size();
  summary.orbits = fmt::format("from {}", fs::path(request.lists.bank).filename().string());
  if (!fs::exists(summary.bank)) write_bank(summary.bank, bank);
}

void use_fitted_bank(const SearchRequest& request, const Recording& recording, SearchDone& summary) {
  const BankRequest wanted =
      fit_bank(recording.duration_s(), recording.finest().sample_time_s, summary.settings, request.wishes);
  const BankRegion& region = wanted.region;
  const auto key = fmt::format("{} {} {} {}", PULSEGRID_VERSION, region.duration_s, region.max_frequency_hz,
                               region.min_period_s);
  summary.bank = fs::absolute(request.folder) / fmt::format("{}.bank", short_digest(key));
  summary.orbits = fmt::format("for orbits of {} or longer, coherent up to {:.4g} Hz",
                               duration_text(region.min_period_s), region.max_frequency_hz);
  if (!fs::exists(summary.bank)) {
    ProgressBar bar("Building a bank");
    write_bank(summary.bank, build_bank(wanted, threads_for(request.computing.threads), [&](double done) {
                 bar.show(done);
                 return !stop_was_requested();
               }));
  }
  summary.templates = read_bank(summary.bank).size();
}

/// Also returns the fundamental bins of all series together.
double add_coverage(const Recording& recording, SearchDone& summary) {
  summary.min_dm = summary.max_dm = recording.members().front().header.dispersion_measure;
  double bins = 0;
  for (const auto& [file, name, header] : recording.members()) {
    const Shape shape = blaming(file, [&, &series = header] {
      return make_shape(series.samples, series.sample_time_s, summary.settings);
    });
    const double bin_hz = 1 / (shape.padded * header.sample_time_s);
    if (!shape.has_bins_to_search()) {
      throw Error(
          ExitCode::bad_input,
          "{}: nothing to search, as whitening blanks all below {:.4g} Hz and the search ends at {:.4g} Hz",
          file.string(), shape.half_window() * bin_hz, shape.fundamental_end * bin_hz);
    }
    bins += shape.fundamental_end - shape.half_window();
    summary.min_frequency_hz = shape.half_window() * bin_hz;
    summary.max_frequency_hz = std::max(summary.max_frequency_hz, shape.fundamental_end * bin_hz);
    summary.min_dm = std::min(summary.min_dm, header.dispersion_measure);
    summary.max_dm = std::max(summary.max_dm, header.dispersion_measure);
    const std::string path = fs::absolute(file);
    if (summary.files.empty() || summary.files.back() != path) summary.files.push_back(path);
  }
  return bins;
}

PlannedSearch plan_search(const SearchRequest& request, const Recording& recording,
                          const std::vector<Orbit>& given_bank) {
  SearchDone summary{
      .series = recording.members().size(),
      .duration_s = recording.duration_s(),
      .masked = request.filterbank.masking == Masking::interference,
      .settings = fit_settings(recording.finest().samples, recording.finest().sample_time_s, request.wishes)};
  const SearchSettings& settings = summary.settings;
  const double bins = add_coverage(recording, summary);
  const auto zapped = request.lists.read_bands(recording.members().front().header.barycentric);
  make_folders(request.folder);
  given_bank.empty() ? use_fitted_bank(request, recording, summary)
                     : use_given_bank(request, given_bank, summary);

  const auto key = fmt::format("{} {} {} {}", recording.identity(), fs::path(summary.bank).stem().string(),
                               short_digest(zapped), fmt::join(to_arguments(settings), " "));
  const fs::path folder =
      fs::absolute(request.folder) /
      fmt::format("{}-{}", fs::path(summary.files.front()).stem().string(), short_digest(key));
  summary.folder = folder;
  make_folders(folder);
  if (!zapped.empty()) write_zap_list(summary.zap_list = folder / "given.zap", zapped);

  SearchFlags flags = request.computing;
  flags.bank = summary.bank;
  flags.settings = settings;
  return {summary,
          {flags,
           zapped,
           folder,
           {bins * static_cast<double>(summary.templates), settings.window_bins / settings.padding,
            settings.padding}}};
}

void announce(const SearchDone& search) {
  fmt::print(stderr, "{}\n", printable(name_files(search.files)));
  for (const auto& [subject, text] : describe_search(search))
    fmt::print(stderr, "  {}: {}\n", subject, printable(text));
}

}  // namespace

Findings search_files(const SearchRequest& request) {
  std::vector<Recording> recordings = Recording::open_all(request.files, request.filterbank);
  const std::vector<Orbit> given_bank = request.lists.read_templates();
  std::vector<PlannedSearch> plans;
  double trials = 0;
  for (const Recording& recording : recordings) {
    plans.push_back(plan_search(request, recording, given_bank));
    trials += plans.back().search.extent.trials;
  }

  Findings findings;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    announce(findings.searches.emplace_back(plans[i].summary));
    plans[i].search.extent.trials = trials;
    for (const Candidate& candidate : search_recording(recordings[i], plans[i].search)) {
      const Recording::Member& member = recordings[i].members()[candidate.series];
      findings.candidates.push_back({candidate, i, fs::absolute(member.file), member.header.sample_time_s});
    }
  }
  std::ranges::stable_sort(findings.candidates, ranks_before, &FoundCandidate::candidate);
  findings.candidates.resize(std::min(findings.candidates.size(), max_candidates_kept));
  write_findings(request.folder, findings);
  return findings;
}

}  // namespace pulsegrid
