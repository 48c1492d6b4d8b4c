#include "tests/app/support/reference.hpp"

#include <fftw3.h>
#include <gsl/gsl_randist.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <map>
#include <numbers>
#include <numeric>
#include <tuple>

namespace pulsegrid::test::reference {
namespace {

using Spectrum = std::vector<std::complex<double>>;
constexpr double turn_rad = 2 * std::numbers::pi;

std::size_t nearest(double value) { return static_cast<std::size_t>(std::floor(value + 0.5)); }

struct Sizes {
  explicit Sizes(const Trial& trial)
      : padded(transform_length(nearest(trial.settings.padding * static_cast<double>(trial.samples.size())))),
        duration_s(static_cast<double>(padded) * trial.sample_time_s),
        edge((trial.settings.window_bins + 1) / 2) {}

  [[nodiscard]] std::size_t end_bin(double frequency_hz) const {
    return std::min(bins - edge, nearest(frequency_hz * static_cast<float>(duration_s)));
  }

  std::size_t padded;
  std::size_t bins = padded / 2 + 1;
  double duration_s;
  std::size_t edge;
};

void execute_once(fftw_plan plan) {
  fftw_execute(plan);
  fftw_destroy_plan(plan);
}

Spectrum padded_transform(std::vector<double> series, const Sizes& sizes) {
  series.resize(sizes.padded);
  Spectrum spectrum(sizes.bins);
  execute_once(fftw_plan_dft_r2c_1d(static_cast<int>(sizes.padded), series.data(),
                                    reinterpret_cast<fftw_complex*>(spectrum.data()), FFTW_ESTIMATE));
  return spectrum;
}

std::vector<double> powers_of(const Spectrum& spectrum, double divisor) {
  std::vector<double> power(spectrum.size());
  for (std::size_t k = 1; k < power.size(); ++k) power[k] = std::norm(spectrum[k]) / divisor;
  return power;
}

void zap(Spectrum& spectrum, const Trial& trial, const Sizes& sizes) {
  gsl_rng* const random = gsl_rng_alloc(gsl_rng_taus2);
  gsl_rng_set(random, std::bit_cast<std::int32_t>(trial.samples[0]));
  for (const auto [low_hz, high_hz] : trial.bands) {
    const std::size_t last = std::min(nearest(high_hz * sizes.duration_s), sizes.bins - 1);
    for (std::size_t k = nearest(low_hz * sizes.duration_s); k <= last; ++k) {
      spectrum[k].real(gsl_ran_gaussian_ziggurat(random, std::sqrt(trial.settings.padding / 2)));
      spectrum[k].imag(gsl_ran_gaussian_ziggurat(random, std::sqrt(trial.settings.padding / 2)));
    }
  }
  gsl_rng_free(random);
}

std::vector<double> whiten(const Trial& trial, const Sizes& sizes) {
  Spectrum spectrum = padded_transform({trial.samples.begin(), trial.samples.end()}, sizes);
  const auto power = powers_of(spectrum, 1);
  const std::size_t window = trial.settings.window_bins;
  for (std::size_t j = 0; j + window <= sizes.bins; ++j) {
    spectrum[j + sizes.edge] *= std::sqrt(std::numbers::ln2 / median(std::span(power).subspan(j, window)));
  }
  zap(spectrum, trial, sizes);
  std::fill_n(spectrum.begin(), sizes.edge, 0);
  std::fill_n(spectrum.rbegin(), sizes.edge, 0);

  std::vector<double> series(sizes.padded);
  execute_once(fftw_plan_dft_c2r_1d(static_cast<int>(sizes.padded),
                                    reinterpret_cast<fftw_complex*>(spectrum.data()), series.data(),
                                    FFTW_ESTIMATE));
  series.resize(trial.samples.size());
  for (double& sample : series) sample /= std::sqrt(sizes.padded);
  return series;
}

float tabulated_sine(float x, bool wide) {
  constexpr float c = 6.283185F;
  const auto entry = [](double value) {
    return static_cast<float>(std::nearbyint(static_cast<float>(value) * 1e6) / 1e6);
  };
  const float turn = 1 / c * x - std::floor(1 / c * x);
  const float n = std::trunc(turn * 64 + 0.5F);
  const double angle = c * n / 64;
  const float d = c * (turn - n / 64);
  const float q = d * (0.5F * d);
  const float slope = wide ? d - d * q * (1.0F / 3) : d;
  return entry(std::sin(angle)) + slope * entry(std::cos(angle)) - q * entry(std::sin(angle));
}

std::vector<double> template_powers(const std::vector<double>& series, std::span<const std::size_t> indices,
                                    const Sizes& sizes) {
  std::vector<double> demodulated(indices.size());
  std::ranges::transform(indices, demodulated.begin(), [&](std::size_t index) { return series[index]; });
  const double total = std::accumulate(demodulated.begin(), demodulated.end(), 0.0);
  demodulated.resize(sizes.padded, total / static_cast<double>(indices.size()));
  return powers_of(padded_transform(demodulated, sizes), static_cast<double>(sizes.padded));
}

struct Peak {
  double sum = 0;
  Orbit orbit;
};

/// The largest sum in each bin over all templates, for each number of harmonics.
std::map<int, std::vector<Peak>> find_peaks(const Trial& trial, const Sizes& sizes) {
  const auto series = whiten(trial, sizes);
  const std::size_t fundamental_end = sizes.end_bin(trial.settings.max_frequency_hz);
  const std::size_t harmonic_end = sizes.end_bin(16 * trial.settings.max_frequency_hz);
  std::map<int, std::vector<Peak>> peaks;
  for (const Orbit& orbit : trial.bank) {
    const auto power =
        template_powers(series, source_indices(orbit, trial.sample_time_s, series.size()), sizes);
    for (const int harmonics : {1, 2, 4, 8, 16}) {
      auto& best = peaks[harmonics];
      best.resize(fundamental_end);
      const std::size_t step = 16 / harmonics;
      for (std::size_t i = sizes.edge; i < harmonic_end; ++i) {
        double sum = 0;
        for (std::size_t l = step; l <= 16; l += step) sum += power[(i * l + 8) >> 4];
        const std::size_t k = (i * step + 8) >> 4;
        if (k >= sizes.edge && k < fundamental_end && sum > best[k].sum) best[k] = {sum, orbit};
      }
    }
  }
  return peaks;
}

void keep_best_hundred(std::vector<ResultRow>& rows) {
  std::ranges::sort(rows, std::greater{},
                    [](const ResultRow& row) { return std::tuple(row.score, row.sigma, row.frequency_hz); });
  std::vector<ResultRow> best;
  for (const ResultRow& row : rows) {
    if (best.size() < 100 && std::ranges::count(best, row.frequency_hz, &ResultRow::frequency_hz) == 0) {
      best.push_back(row);
    }
  }
  rows = best;
}

}  // namespace

std::size_t transform_length(std::size_t wanted) {
  for (std::size_t length = wanted + wanted % 2;; length += 2) {
    std::size_t rest = length;
    for (const std::size_t prime : {2, 3, 5, 7}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) return length;
  }
}

double median(std::span<const double> values) {
  std::vector<double> copy(values.begin(), values.end());
  const auto upper = copy.begin() + std::ssize(copy) / 2;
  std::ranges::nth_element(copy, upper);
  return copy.size() % 2 == 1 ? *upper : (*upper + *std::max_element(copy.begin(), upper)) / 2;
}

double tail_chance(double sum, int harmonics) {
  double terms = 1;
  for (int k = harmonics - 1; k > 0; --k) terms = 1 + terms * sum / k;
  return std::exp(std::log(terms) - sum);
}

std::vector<std::size_t> source_indices(const Orbit& orbit, double sample_time_s, std::size_t samples) {
  // Volatile, since g++ 12 can drop the rounding of a conversion that it vectorises.
  const volatile auto dt = static_cast<float>(sample_time_s);
  const volatile auto rate = static_cast<float>(1.0 / dt);
  const volatile auto omega = static_cast<float>(turn_rad / orbit.period_s);
  const float shift = orbit.radius_lt_s * static_cast<float>(std::sin(double{orbit.phase_rad})) * rate;
  const auto last = static_cast<double>(samples - 1);
  std::vector<std::size_t> indices(samples);
  std::size_t length = 0;
  for (std::size_t i = 0; i < samples; ++i) {
    const auto index = static_cast<float>(i);
    const float sine =
        tabulated_sine(omega * (index * dt) + orbit.phase_rad, orbit.radius_lt_s * rate > 8192);
    const float delay = orbit.radius_lt_s * sine * rate - shift;
    const double position = i < 1 << 24 ? index - delay : static_cast<double>(i) - std::rint(delay);
    indices[i] = nearest(std::clamp(position, 0.0, last));
    if (position < last) length = i;
  }
  indices.resize(length);
  return indices;
}

std::vector<ResultRow> search(const Trial& trial) {
  const Sizes sizes(trial);
  const double threshold = 1 - std::pow(1 - trial.settings.false_alarm, 1 / static_cast<double>(sizes.bins));
  std::vector<ResultRow> rows;
  for (const auto& [harmonics, peaks] : find_peaks(trial, sizes)) {
    std::vector<ResultRow> level;
    for (std::size_t k = 0; k < peaks.size(); ++k) {
      const auto [sum, orbit] = peaks[k];
      const double chance = tail_chance(sum, harmonics);
      if (chance >= threshold) continue;
      level.push_back({static_cast<double>(k) / sizes.duration_s, orbit.period_s, orbit.radius_lt_s,
                       orbit.phase_rad, sum / std::sqrt(harmonics), std::min(320.0, -std::log10(chance)),
                       harmonics});
    }
    keep_best_hundred(level);
    rows.insert(rows.end(), level.begin(), level.end());
  }
  keep_best_hundred(rows);
  return rows;
}

double exact_power(const Trial& trial, const Orbit& orbit, double frequency_hz) {
  const auto lead_s = [&](double time_s) {
    return orbit.radius_lt_s * std::sin(turn_rad * time_s / orbit.period_s + orbit.phase_rad);
  };
  std::complex<double> amplitude;
  for (std::size_t i = 0; i < trial.samples.size(); ++i) {
    const double time_s = static_cast<double>(i) * trial.sample_time_s;
    const std::size_t source = nearest((time_s - lead_s(time_s) + lead_s(0)) / trial.sample_time_s);
    if (source >= trial.samples.size()) break;
    amplitude += std::polar(1.0, -turn_rad * frequency_hz * time_s) * double{trial.samples[source]};
  }
  return std::norm(amplitude) / static_cast<double>(trial.samples.size());
}

}  // namespace pulsegrid::test::reference
