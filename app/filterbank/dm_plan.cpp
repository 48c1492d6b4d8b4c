#include "app/filterbank/dm_plan.hpp"

#include <algorithm>
#include <cmath>

#include "app/search/shape.hpp"
#include "common/blaming.hpp"

namespace pulsegrid {
namespace {

constexpr double dispersion_constant = 1 / 0.000241;  ///< PRESTO's, in s MHz² cm³/pc.
constexpr double usual_max_dm = 1000;
constexpr double greatest_dm = 9999;
constexpr double dm_steps_per_unit = 1e4;  ///< A series' name has four decimals.
constexpr std::size_t max_trials = 100'000;
constexpr double narrowest_pulse_s = 100e-6;
constexpr std::size_t min_downsampled_length = 1 << 15;
constexpr std::uint32_t max_downsampling = 4096;
constexpr double max_delayed_samples = 384 << 20;  ///< Over all channels; each takes a byte of memory.

/// The rules of the plan for one file.
class DmRules {
 public:
  explicit DmRules(const FilterbankFile& file) : file_(file) {
    const auto [low, high] = std::ranges::minmax(file.header().channels_mhz);
    sweep_s_ = dispersion_delay_s(1, low, high);
  }

  /// Halves the rate while the smearing within a channel is at least two of the new samples.
  [[nodiscard]] std::uint32_t downsampling(double dm) const {
    std::uint32_t factor = 1;
    while (file_.spectra() / factor > max_samples) factor *= 2;
    while (factor < max_downsampling && channel_smear_s(dm) >= 4 * factor * file_.sample_time_s() &&
           file_.spectra() / factor >= 2 * min_downsampled_length) {
      factor *= 2;
    }
    return factor;
  }

  /// Half a step away, the narrowest pulse that the data can hold is 25% wider: 1.25² = 1 + 0.75².
  [[nodiscard]] double step(const DmTrial& trial) const {
    const double width_s =
        std::hypot(narrowest_pulse_s, trial.downsampling * file_.sample_time_s(), channel_smear_s(trial.dm));
    return std::max(2 * 0.75 * width_s / sweep_s_, 1 / dm_steps_per_unit);
  }

  [[nodiscard]] double sweep_s(double dm) const { return dm * sweep_s_; }
  [[nodiscard]] double duration_s() const {
    return static_cast<double>(file_.spectra()) * file_.sample_time_s();
  }

  [[nodiscard]] bool fits_memory(const DmTrial& trial) const {
    return sweep_s(trial.dm) / (trial.downsampling * file_.sample_time_s()) * channels() <=
           max_delayed_samples;
  }

  void check(const DmTrial& trial) const {
    blaming(file_.path(), [&] {
      require_within("the DM", trial.dm, 0, greatest_dm);
      require_within("the downsampling", trial.downsampling, 1, max_downsampling);
      const std::size_t samples = file_.spectra() / trial.downsampling;
      require_within("the number of samples left by downsampling", static_cast<double>(samples), min_samples,
                     max_samples);
      if (sweep_s(trial.dm) > duration_s()) {
        throw Error(ExitCode::bad_input,
                    "at DM {} a pulse takes {:.4g} s to cross the band, but the recording lasts {:.4g} s",
                    trial.dm, sweep_s(trial.dm), duration_s());
      }
      if (!fits_memory(trial)) {
        throw Error(ExitCode::bad_input,
                    "at DM {} the delays span more than {} samples; raise --downsample or lower --dm-max",
                    trial.dm, max_delayed_samples);
      }
    });
  }

 private:
  [[nodiscard]] double channels() const { return static_cast<double>(file_.channels()); }
  [[nodiscard]] double channel_smear_s(double dm) const { return sweep_s(dm) / (channels() - 1); }

  const FilterbankFile& file_;
  double sweep_s_ = 0;  ///< Across the band, for unit DM.
};

double tidy_dm(double dm) { return std::round(dm * dm_steps_per_unit) / dm_steps_per_unit; }

/// Rounded down to two digits.
double tidy_step(double step) {
  const double unit = std::pow(10, std::floor(std::log10(step)) - 1);
  return std::floor(step / unit) * unit;
}

void check_range(const DmRange& range) {
  require_within("--dm-min", range.min_dm, 0, greatest_dm);
  if (!(range.max_dm < 0)) require_within("--dm-max", range.max_dm, range.min_dm, greatest_dm);
  if (range.step != 0) require_within("--dm-step", range.step, 1 / dm_steps_per_unit, greatest_dm);
}

}  // namespace

double dispersion_delay_s(double dm, double mhz, double reference_mhz) {
  return dispersion_constant * dm * (1 / (mhz * mhz) - 1 / (reference_mhz * reference_mhz));
}

std::vector<DmTrial> plan_dms(const FilterbankFile& file, const DmRange& range) {
  check_range(range);
  const DmRules rules(file);
  const auto trial_at = [&](double dm) {
    return DmTrial{tidy_dm(dm), range.downsampling != 0 ? range.downsampling : rules.downsampling(dm)};
  };
  const bool open_ended = range.max_dm < 0;
  const double last_dm = open_ended ? std::max(usual_max_dm, range.min_dm) : range.max_dm;

  std::vector<DmTrial> plan;
  if (tidy_dm(range.min_dm) > 0) plan.push_back(trial_at(0));
  for (double dm = range.min_dm;;) {
    const DmTrial trial = trial_at(dm);
    const bool in_reach = rules.sweep_s(dm) <= rules.duration_s() / 2 && rules.fits_memory(trial);
    if (open_ended && !in_reach && dm > range.min_dm) break;
    if (plan.empty() || trial.dm > plan.back().dm) plan.push_back(trial);
    if (plan.size() > max_trials) {
      throw Error(ExitCode::bad_input, "{}: more than {} DMs; raise --dm-step or lower --dm-max",
                  file.path().string(), max_trials);
    }
    const double step = range.step != 0 ? range.step : tidy_step(rules.step(trial));
    // A fitted plan ends on the last DM itself; a fixed step is kept to.
    if (dm >= last_dm || (range.step != 0 && tidy_dm(dm + step) > last_dm)) break;
    dm = std::min(dm + step, last_dm);
  }
  for (const DmTrial& trial : plan) rules.check(trial);
  return plan;
}

std::uint32_t downsampling_at(const FilterbankFile& file, double dm) {
  return DmRules(file).downsampling(dm);
}

double dm_step_at(const FilterbankFile& file, double dm) {
  const DmRules rules(file);
  return tidy_step(rules.step({dm, rules.downsampling(dm)}));
}

SeriesHeader series_header(const FilterbankFile& file, const DmTrial& trial) {
  SeriesHeader header = file.header().description;
  header.samples = static_cast<std::uint32_t>(file.spectra() / trial.downsampling);
  header.sample_time_s *= trial.downsampling;
  header.dispersion_measure = trial.dm;
  header.has_dispersion_measure = true;
  return header;
}

void check_trial(const FilterbankFile& file, const DmTrial& trial) { DmRules(file).check(trial); }

}  // namespace pulsegrid
