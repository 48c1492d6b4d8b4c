#include "app/tool/search/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/tool/progress_bar.hpp"
#include "common/stop_signals.hpp"

namespace pulsegrid {
namespace {

double duration_of(const SeriesHeader& header) { return header.samples * header.sample_time_s; }

}  // namespace

std::vector<Recording> Recording::open_all(std::span<const std::string> files, const FilterbankFlags& flags) {
  std::vector<Recording> recordings;
  std::set<std::filesystem::path> seen;
  for (const std::filesystem::path file : files) {
    if (is_filterbank(file)) {
      if (!seen.insert(std::filesystem::canonical(file)).second) continue;
      Recording& recording = recordings.emplace_back();
      const FilterbankFile& filterbank = recording.filterbank_.emplace(file);
      recording.masking_ = flags.masking;
      recording.trials_ = plan_dms(filterbank, flags.range);
      for (const DmTrial& trial : recording.trials_) {
        recording.members_.push_back(
            {file, series_name(filterbank, trial), series_header(filterbank, trial)});
      }
      continue;
    }
    const SeriesHeader header = read_series_header(file);
    // "beam.*" names a PRESTO pair twice.
    auto data = file.extension() == ".inf" ? std::filesystem::path(file).replace_extension(".dat") : file;
    if (!seen.insert(std::filesystem::weakly_canonical(data)).second) continue;
    const auto alike = std::ranges::find_if(recordings, [&](const Recording& recording) {
      return !recording.filterbank_ && recording.members_.front().header.barycentric == header.barycentric &&
             std::abs(duration_of(header) / recording.duration_s() - 1) < 0.01;
    });
    (alike == recordings.end() ? recordings.emplace_back() : *alike).add_series(data, header);
  }
  return recordings;
}

void Recording::add_series(const std::filesystem::path& file, const SeriesHeader& header) {
  std::string name = file.filename();
  while (std::ranges::count(members_, name, &Member::name) > 0) name += fmt::format("-{}", members_.size());
  members_.push_back({file, name, header});
}

double Recording::duration_s() const { return duration_of(members_.front().header); }

const SeriesHeader& Recording::finest() const {
  return std::ranges::min_element(members_, {},
                                  [](const Member& member) { return member.header.sample_time_s; })
      ->header;
}

std::string Recording::identity() const {
  if (!filterbank_) return std::filesystem::absolute(members_.front().file);
  std::string identity = fmt::format("{} {}", filterbank_->identity(), static_cast<int>(masking_));
  for (const DmTrial& trial : trials_) identity += fmt::format(" {}/{}", trial.dm, trial.downsampling);
  return identity;
}

std::vector<std::filesystem::path> Recording::series_files(std::span<const std::size_t> indices,
                                                           const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::vector<DmTrial> trials;
  for (const std::size_t index : indices) {
    filterbank_ ? trials.push_back(trials_[index]) : files.push_back(members_[index].file);
  }
  if (!filterbank_) return files;
  if (!mask_) {
    ProgressBar bar("Masking");
    mask_ = make_mask(*filterbank_, masking_,
                      {.progress = [&](double done) { bar.show(done); }, .should_stop = stop_was_requested});
    fmt::print(stderr, "  masked: {} of {} channels and {} bursts, {:.1f}% in all\n", mask_->bad_channels(),
               filterbank_->channels(), mask_->bursts.size(),
               100 * mask_->masked_fraction(filterbank_->spectra()));
  }
  return dedisperse_to_files(*filterbank_, *mask_, trials, folder, {.should_stop = stop_was_requested});
}

}  // namespace pulsegrid
