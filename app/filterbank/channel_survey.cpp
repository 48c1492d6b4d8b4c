#include "app/filterbank/channel_survey.hpp"

#include <gsl/gsl_fft_real_float.h>

#include <array>
#include <bit>
#include <cmath>
#include <memory>
#include <numbers>
#include <numeric>

#include "app/filterbank/quantile.hpp"
#include "app/filterbank/workers.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t survey_pieces = 8;
constexpr std::size_t max_piece_values = 1 << 21;
constexpr std::size_t neighbours_each_side = 8;

struct ChannelSurvey {
  std::array<float, survey_pieces> means{}, white_deviations{}, total_deviations{};
  /// Its fluctuation spectrum over the even pieces and over the odd ones, in which white noise averages 1.
  std::vector<std::array<float, 2>> powers;

  [[nodiscard]] float white() const { return median(white_deviations); }
  [[nodiscard]] float total() const { return median(total_deviations); }

  /// Medians, so that a burst in one piece changes nothing.
  static float median(std::array<float, survey_pieces> values) {
    std::ranges::sort(values);
    return std::midpoint(values[survey_pieces / 2 - 1], values[survey_pieces / 2]);
  }

  [[nodiscard]] ChannelLevel level() const {
    if (!std::isnormal(total()) || total() > 1e30F) return {};
    const float mean = median(means);
    const float drift = quantile_over(
        survey_pieces, [&](std::size_t i) { return std::abs(means[i] - mean); }, 0.85);
    const float deviation = std::max(white(), total() / 1000);
    const float coloured =
        total() * std::sqrt(std::max(0.0F, 1 - (deviation / total()) * (deviation / total())));
    return {mean, deviation, 4 * coloured + 2 * drift};
  }
};

class PieceAnalyser {
 public:
  explicit PieceAnalyser(std::size_t length)
      : table_(gsl_fft_real_wavetable_float_alloc(length), gsl_fft_real_wavetable_float_free),
        space_(gsl_fft_real_workspace_float_alloc(length), gsl_fft_real_workspace_float_free),
        powers_(length / 2 - 1) {}

  void analyse(std::span<float> values, std::size_t piece, ChannelSurvey& survey) {
    const auto [mean, deviation] = standardise(values);
    survey.means[piece] = mean;
    survey.total_deviations[piece] = deviation;
    survey.powers.resize(powers_.size());
    if (!std::isnormal(deviation)) return;
    gsl_fft_real_float_transform(values.data(), 1, values.size(), table_.get(), space_.get());
    for (std::size_t bin = 0; bin < powers_.size(); ++bin) {
      powers_[bin] = values[2 * bin + 1] * values[2 * bin + 1] + values[2 * bin + 2] * values[2 * bin + 2];
    }
    // The median passes over red noise and lines. That of white noise's powers is ln 2 of their mean.
    const float white = std::max(quantile_of(powers_) / std::numbers::ln2_v<float>, 1e-6F);
    survey.white_deviations[piece] = deviation * std::sqrt(white / static_cast<float>(values.size()));
    for (std::size_t bin = 0; bin < powers_.size(); ++bin)
      survey.powers[bin][piece % 2] += 2 * powers_[bin] / (white * survey_pieces);
  }

 private:
  /// Returns the mean and deviation that it takes out. Samples that are not finite become the mean.
  static std::pair<float, float> standardise(std::span<float> values) {
    double sum = 0;
    double count = 0;
    for (const float value : values) {
      if (!std::isfinite(value)) continue;
      sum += value;
      ++count;
    }
    const auto mean = static_cast<float>(sum / std::max(count, 1.0));
    for (float& value : values) value = std::isfinite(value) ? value - mean : 0;
    const double squares = std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                                 [](double value) { return value * value; });
    const auto deviation = static_cast<float>(std::sqrt(squares / static_cast<double>(values.size())));
    for (float& value : values) value /= deviation;
    return {mean, deviation};
  }

  std::unique_ptr<gsl_fft_real_wavetable_float, void (*)(gsl_fft_real_wavetable_float*)> table_;
  std::unique_ptr<gsl_fft_real_workspace_float, void (*)(gsl_fft_real_workspace_float*)> space_;
  std::vector<float> powers_;
};

std::vector<ChannelSurvey> survey_pieces_of(const FilterbankFile& file, const FilterbankJob& job) {
  const std::size_t channels = file.channels();
  const std::size_t spacing = file.spectra() / survey_pieces;
  const std::size_t length =
      std::bit_floor(std::min({spacing, max_piece_values / channels, std::size_t{8192}}));
  std::vector<PieceAnalyser> analysers;
  while (analysers.size() < std::max(job.threads, 1U)) analysers.emplace_back(length);

  std::vector<ChannelSurvey> surveys(channels);
  const std::size_t stride = length + 16;  // Rows a power of two apart would fight over the cache.
  std::vector<float> values(channels * stride);
  std::vector<float> spectrum(file.header().spectrum_values());
  std::string buffer;
  for (std::size_t piece = 0; piece < survey_pieces; ++piece) {
    job.report(0);
    const auto stored = file.read(piece * spacing + (spacing - length) / 2, length, buffer);
    for (std::size_t time = 0; time < length; ++time) {
      file.unpack(stored.substr(time * file.spectrum_bytes()), spectrum);
      for (std::size_t channel = 0; channel < channels; ++channel)
        values[channel * stride + time] = spectrum[channel];
    }
    share_among(analysers, channels, [&](PieceAnalyser& analyser, std::size_t channel) {
      analyser.analyse({&values[channel * stride], length}, piece, surveys[channel]);
    });
  }
  return surveys;
}

/// A pulsar shows in most of the band, or at least across a scintle; interference stands out from both.
class ChannelJudge {
 public:
  explicit ChannelJudge(std::vector<const ChannelSurvey*> live) : live_(std::move(live)) {
    usual_loudness_ = quantile_over(
        live_.size(), [&](std::size_t i) { return loudness(i); }, 0.75);
    usual_powers_.resize(live_.front()->powers.size(), -1);
  }

  bool is_bad(std::size_t index) {
    const float nearby_noise = among_neighbours(index, [&](std::size_t i) { return live_[i]->white(); });
    if (live_[index]->white() > 2 * nearby_noise || loudness(index) > 3 * usual_loudness_) return true;
    for (std::size_t bin = 0; bin < usual_powers_.size(); ++bin) {
      if (has_line(index, bin)) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] float loudness(std::size_t index) const {
    return live_[index]->total() / live_[index]->white();
  }

  template <typename Value>
  [[nodiscard]] float among_neighbours(std::size_t index, Value value) const {
    const std::size_t first = index - std::min(index, neighbours_each_side);
    const std::size_t end = std::min(index + neighbours_each_side + 1, live_.size());
    return quantile_over(end - first, [&](std::size_t i) { return value(first + i); });
  }

  bool has_line(std::size_t index, std::size_t bin) {
    constexpr float beyond_noise = 8;
    // A line in one half only is left to the stretches. The lesser half of white noise averages 0.73.
    const auto excess = [&](std::size_t i) { return std::ranges::min(live_[i]->powers[bin]) - 0.73F; };
    if (excess(index) < beyond_noise) return false;
    if (usual_powers_[bin] < 0)
      usual_powers_[bin] = std::max(0.0F, quantile_over(live_.size(), excess, 0.75));
    // Scintillation makes a pulsar's power in its best channel some 25 times the upper quartile.
    return excess(index) > 50 * std::max(usual_powers_[bin], among_neighbours(index, excess));
  }

  std::vector<const ChannelSurvey*> live_;
  float usual_loudness_ = 0;
  std::vector<float> usual_powers_;  ///< Negative until needed.
};

}  // namespace

std::vector<ChannelLevel> survey_channels(const FilterbankFile& file, Masking masking,
                                          const FilterbankJob& job) {
  const std::vector<ChannelSurvey> surveys = survey_pieces_of(file, job);
  std::vector<ChannelLevel> levels;
  std::vector<const ChannelSurvey*> live;
  for (const ChannelSurvey& survey : surveys) {
    levels.push_back(survey.level());
    if (levels.back().deviation > 0) live.push_back(&survey);
  }
  if (live.empty())
    throw Error(ExitCode::bad_input, "{}: every channel is constant or not finite", file.path().string());
  if (masking == Masking::only_dead_channels) return levels;
  ChannelJudge judge(live);
  for (std::size_t i = 0; i < live.size(); ++i) {
    if (judge.is_bad(i)) levels[static_cast<std::size_t>(live[i] - surveys.data())] = {};
  }
  if (std::ranges::all_of(levels, [](const ChannelLevel& level) { return level.deviation == 0; })) {
    throw Error(ExitCode::bad_input, "{}: interference spoils every channel; --no-mask keeps them",
                file.path().string());
  }
  return levels;
}

}  // namespace pulsegrid
