#include "app/filterbank/mask.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "app/filterbank/bursts.hpp"
#include "app/filterbank/channel_survey.hpp"
#include "app/filterbank/level_reader.hpp"
#include "app/filterbank/row_kernels.hpp"
#include "app/filterbank/stretches.hpp"
#include "app/filterbank/workers.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t max_tallies = 1 << 22;
constexpr std::size_t max_band_samples = 1 << 23;

/// About a second, but with enough stretches to tell the usual from the spoilt, and few enough to hold.
std::size_t stretch_length(const FilterbankFile& file) {
  const auto second = static_cast<std::size_t>(1 / file.sample_time_s());
  const std::size_t fewest = pieces_of(file.spectra(), max_tallies / file.channels());
  return std::bit_ceil(std::max({std::min(second, file.spectra() / 16) / 2 + 1, fewest,
                                 pieces_of(file.spectra(), max_band_samples), std::size_t{64}}));
}

/// Reads stretches, for each channel's statistics and for the band's mean level at DM 0.
class StretchScanner {
 public:
  StretchScanner(const FilterbankFile& file, const Mask& mask, const FilterbankJob& job)
      : tallies(pieces_of(file.spectra(), mask.stretch_spectra)),
        spectra_per_sample(std::bit_ceil(pieces_of(file.spectra(), max_band_samples))),
        band(file.spectra() / spectra_per_sample),
        readers(std::max(job.threads, 1U), LevelReader(file, mask, 1)),
        live_channels(static_cast<float>(file.channels() - mask.bad_channels())),
        file_(file),
        length_(mask.stretch_spectra),
        job_(job) {}

  void scan(std::span<const std::size_t> stretches, double from_fraction, double to_fraction) {
    const std::size_t at_once = readers.size() * pieces_of(1 << 26, length_ * file_.channels());
    for (std::size_t done = 0; done < stretches.size(); done += at_once) {
      job_.report(std::lerp(from_fraction, to_fraction,
                            static_cast<double>(done) / static_cast<double>(stretches.size())));
      share_among(readers, std::min(at_once, stretches.size() - done),
                  [&](LevelReader& reader, std::size_t i) { scan_one(reader, stretches[done + i]); });
    }
  }

  std::vector<StretchTally> tallies;
  std::size_t spectra_per_sample;
  std::vector<float> band;
  std::vector<LevelReader> readers;
  float live_channels;

 private:
  void scan_one(LevelReader& reader, std::size_t stretch) {
    const std::size_t start = stretch * length_;
    const std::size_t end = std::min(start + length_, file_.spectra());
    const std::size_t row_length = reader.row_length();
    std::vector<double> sums(row_length), squares(row_length);
    std::int64_t band_sum = 0;
    for (std::size_t first = start; first < end; first += LevelReader::max_rows) {
      const std::size_t count = std::min(LevelReader::max_rows, end - first);
      const std::int8_t* const levels = reader.read(first, count);
      std::vector<std::int32_t> new_sums(row_length), new_squares(row_length);
      for (std::size_t i = 0; i < count; ++i) {
        band_sum += rows::tally({levels + i * row_length, row_length}, new_sums.data(), new_squares.data());
        if (((first + i + 1) & (spectra_per_sample - 1)) != 0) continue;
        band[(first + i) / spectra_per_sample] = static_cast<float>(std::exchange(band_sum, 0)) /
                                                 (live_channels * static_cast<float>(spectra_per_sample));
      }
      for (std::size_t channel = 0; channel < row_length; ++channel) {
        sums[channel] += new_sums[channel];
        squares[channel] += new_squares[channel];
      }
    }
    StretchTally& tally = tallies[stretch] = {end - start};
    for (std::size_t channel = 0; channel < file_.channels(); ++channel) {
      const double mean = sums[channel] / static_cast<double>(tally.spectra);
      tally.means.push_back(static_cast<float>(mean));
      tally.variances.push_back(
          static_cast<float>(squares[channel] / static_cast<double>(tally.spectra) - mean * mean));
    }
  }

  const FilterbankFile& file_;
  std::size_t length_;
  const FilterbankJob& job_;
};

}  // namespace

std::size_t Mask::bad_channels() const {
  return static_cast<std::size_t>(std::ranges::count(channels, 0.0F, &ChannelLevel::deviation));
}

double Mask::masked_fraction(std::size_t spectra) const {
  const std::size_t live = channels.size() - bad_channels();
  std::size_t masked = bad_channels() * spectra;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    masked += stretches[i].channels.size() * std::min(stretch_spectra, spectra - i * stretch_spectra);
  }
  for (const Burst& burst : bursts) {
    for (std::size_t spectrum = burst.first; spectrum < burst.end; ++spectrum) {
      masked += live - (stretches.empty() ? 0 : stretches[spectrum / stretch_spectra].channels.size());
    }
  }
  return static_cast<double>(masked) / static_cast<double>(channels.size() * spectra);
}

Mask make_mask(const FilterbankFile& file, Masking masking, const FilterbankJob& job) {
  Mask mask{.channels = survey_channels(file, masking, job), .stretch_spectra = stretch_length(file)};
  if (masking == Masking::only_dead_channels) return mask;

  StretchScanner scanner(file, mask, job);
  std::vector<std::size_t> stretches(scanner.tallies.size());
  std::iota(stretches.begin(), stretches.end(), 0);
  scanner.scan(stretches, 0, 0.9);
  const LevelReader& reader = scanner.readers.front();
  std::vector<float> noise;
  while (noise.size() < file.channels()) noise.push_back(reader.noise(noise.size()));
  mask.stretches = find_spoilt_stretches(scanner.tallies, noise);

  // What has now been masked in a few channels must not cost the whole band as a burst.
  std::erase_if(stretches, [&](std::size_t stretch) { return mask.stretches[stretch].channels.empty(); });
  scanner.scan(stretches, 0.9, 1);
  const auto per_sample = static_cast<float>(scanner.spectra_per_sample);
  mask.bursts = find_bursts(scanner.band, per_sample * file.sample_time_s(),
                            reader.total_noise() / (scanner.live_channels * std::sqrt(per_sample)));
  for (Burst& burst : mask.bursts) {
    burst.first *= scanner.spectra_per_sample;
    burst.end *= scanner.spectra_per_sample;
  }
  job.report(1);
  return mask;
}

}  // namespace pulsegrid
