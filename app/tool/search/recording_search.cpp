#include "app/tool/search/recording_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/io/zap_file.hpp"
#include "app/run/runner.hpp"
#include "app/tool/progress_bar.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"
#include "common/sifting/detection.hpp"
#include "common/stop_signals.hpp"

namespace pulsegrid {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t series_on_disk_at_once = 128;
constexpr int max_passes = 3;

/// Searches some of a recording's series with one zap list.
class Pass {
 public:
  Pass(Recording& recording, SearchFlags flags, std::span<const Band> zapped, fs::path folder)
      : recording_(recording), flags_(std::move(flags)), folder_(std::move(folder)) {
    make_folders(folder_);
    flags_.checkpoint = folder_ / "checkpoint";
    if (!zapped.empty()) write_zap_list(flags_.zap_list = folder_ / "interference.zap", zapped);
  }

  void run(std::span<const std::size_t> members, const std::string& label) {
    ProgressBar bar(label);
    const std::size_t group_size = recording_.is_dedispersed_here() ? series_on_disk_at_once : members.size();
    for (std::size_t first = 0; first < members.size(); first += group_size) {
      const auto group = members.subspan(first, std::min(group_size, members.size() - first));
      // The app knows a finished series by its seal; a filterbank's are known by their folder, so as not to
      // make them.
      std::vector<std::size_t> left;
      std::ranges::copy_if(group, std::back_inserter(left), [&](std::size_t member) {
        return !recording_.is_dedispersed_here() || !fs::exists(result_path(member));
      });
      const auto fraction = [&](double of_left) {
        return (static_cast<double>(first + group.size()) -
                (1 - of_left) * static_cast<double>(left.size())) /
               static_cast<double>(members.size());
      };
      bar.skip_to(fraction(0));
      if (left.empty()) continue;
      bool has_begun = false;
      search(left, [&](const Progress& progress) {
        const double done = fraction(static_cast<double>(progress.templates_done) /
                                     static_cast<double>(progress.templates_total));
        has_begun = has_begun || progress.templates_done > progress.templates_saved || first > 0;
        has_begun ? bar.show(done) : bar.skip_to(done);
      });
    }
  }

  [[nodiscard]] fs::path result_path(std::size_t member) const {
    return folder_ / (recording_.members()[member].name + ".cand");
  }

 private:
  void search(std::span<const std::size_t> members, const std::function<void(const Progress&)>& report) {
    const fs::path scratch = folder_ / "series";
    if (recording_.is_dedispersed_here()) make_folders(scratch);
    const auto files = recording_.series_files(members, scratch);
    flags_.inputs.assign(files.begin(), files.end());
    flags_.outputs.clear();
    for (const std::size_t member : members) flags_.outputs.push_back(result_path(member));
    run_search(flags_, {.report = report, .stop_requested = stop_was_requested});
    fs::remove_all(scratch);
  }

  Recording& recording_;
  SearchFlags flags_;
  fs::path folder_;
};

/// A result holds 100 rows, and one bright source can take them all.
bool may_hide_more(const SearchedSeries& series, const SearchExtent& extent) {
  return series.rows.size() == max_result_rows && significance_of(series.rows.back(), extent) > 0;
}

void add_bands(const Candidate& candidate, const SearchedSeries& series, double padding,
               std::vector<Band>& bands) {
  constexpr double harmonics = 256;
  const Detection detection(series, 0, candidate.best, padding);
  const double to_fundamental = candidate.frequency_hz / candidate.best.frequency_hz;
  const double skirt_hz = (2 + std::sqrt(candidate.power) / 20) / series.duration_s;
  for (double n = 1; n <= harmonics && n * candidate.frequency_hz * series.sample_time_s < 0.5; ++n) {
    const double margin_hz = std::min(skirt_hz + n * detection.grid_hz / 2, candidate.frequency_hz / 8);
    bands.push_back({n * to_fundamental * detection.low_hz - margin_hz,
                     n * to_fundamental * detection.high_hz + margin_hz});
  }
}

std::string folder_name(int pass, std::span<const Band> zapped) {
  if (pass == 1) return "results";
  return "beneath-" + digest_of(zapped).substr(0, 8);
}

}  // namespace

std::vector<Candidate> search_recording(Recording& recording, const RecordingSearch& search) {
  std::vector<std::size_t> members(recording.members().size());
  std::iota(members.begin(), members.end(), 0);
  std::vector<SearchedSeries> searched;
  std::vector<std::size_t> searched_members;
  std::vector<Candidate> candidates;
  for (int number = 1; number <= max_passes && !members.empty(); ++number) {
    std::vector<Band> zapped = search.zapped;
    for (const Candidate& candidate : candidates) {
      if (candidate.is_significant)
        add_bands(candidate, searched[candidate.series], search.extent.padding, zapped);
    }
    if (number > 1 && zapped.size() == search.zapped.size()) break;
    Pass pass(recording, search.flags, zapped, search.folder / folder_name(number, zapped));
    pass.run(members, number == 1 ? "Searching" : "Searching beneath the bright sources");

    for (const std::size_t member : std::exchange(members, {})) {
      const SeriesHeader& header = recording.members()[member].header;
      searched.push_back({.observation = fmt::format("{} {:.4f}", header.source, header.start_mjd),
                          .duration_s = header.samples * header.sample_time_s,
                          .dispersion_measure = header.dispersion_measure,
                          .rows = read_result(pass.result_path(member)).rows,
                          .sample_time_s = header.sample_time_s});
      searched_members.push_back(member);
      if (may_hide_more(searched.back(), search.extent)) members.push_back(member);
    }
    candidates = sift(searched, search.extent);
  }
  for (Candidate& candidate : candidates) candidate.series = searched_members[candidate.series];
  return candidates;
}

}  // namespace pulsegrid
