#include "app/filterbank/level_reader.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "app/filterbank/row_kernels.hpp"
#include "app/filterbank/workers.hpp"

namespace pulsegrid {
namespace {

/// Rounding then adds 1 / (12 × 8²) = 0.13% to the noise's power, and a pulse may be 16 deviations high.
constexpr float levels_per_deviation = 8;
constexpr std::size_t bytes_read_at_once = 1 << 17;

float level_gain(const ChannelLevel& channel, float downsampling) {
  return 1 / std::max(channel.deviation * std::sqrt(downsampling) / levels_per_deviation,
                      channel.reach * downsampling / 100);
}

/// Channels of few bits would all round the same way. These offsets, spread evenly over a level, make their
/// errors cancel in the sum, which masked samples would otherwise step away from.
float dither(std::size_t channel) {
  return static_cast<float>(std::fmod(static_cast<double>(channel) * std::numbers::phi + 0.5, 1) - 0.5);
}

}  // namespace

LevelReader::LevelReader(const FilterbankFile& file, const Mask& mask, std::size_t downsampling)
    : file_(file), mask_(mask), downsampling_(downsampling) {
  const std::size_t length = pieces_of(file.channels(), rows::square) * rows::square;
  for (auto* values : {&gains_, &offsets_, &noise_, &filler_gains_, &sum_}) values->resize(length);
  spectrum_.resize(file.header().spectrum_values() + rows::square);
  levels_.resize(max_rows * length);
  const auto factor = static_cast<float>(downsampling);
  for (std::size_t i = 0; i < file.channels(); ++i) {
    const ChannelLevel& channel = mask.channels[i];
    if (channel.deviation == 0) continue;
    gains_[i] = level_gain(channel, factor);
    offsets_[i] = dither(i) - channel.mean * factor * gains_[i];
    noise_[i] = channel.deviation * std::sqrt(factor) * gains_[i];
    filler_gains_[i] = factor * gains_[i] / level_gain(channel, 1);
  }
}

float LevelReader::total_noise() const {
  return std::sqrt(std::inner_product(noise_.begin(), noise_.end(), noise_.begin(), 0.0F));
}

const std::int8_t* LevelReader::read(std::size_t first, std::size_t count) {
  const std::size_t end = std::clamp(file_.spectra() / downsampling_, first, first + count);
  for (std::size_t time = first; time < end; ++time) scale_row(time, end, row(time - first));
  std::fill_n(levels_.data() + (end - first) * row_length(), (first + count - end) * row_length(), 0);
  apply_mask(first, end - first);
  return levels_.data();
}

std::string_view LevelReader::stored_spectrum(std::size_t spectrum, std::size_t end) {
  const std::size_t bytes = file_.spectrum_bytes();
  if (spectrum < buffered_first_ || spectrum >= buffered_end_) {
    buffered_first_ = spectrum;
    buffered_end_ = std::min(end, spectrum + pieces_of(bytes_read_at_once, bytes));
    file_.read(spectrum, buffered_end_ - spectrum, buffer_);
  }
  return {&buffer_[(spectrum - buffered_first_) * bytes], bytes};
}

void LevelReader::scale_row(std::size_t time, std::size_t end_time, std::span<std::int8_t> levels) {
  const auto stored = [&](std::size_t part) {
    return stored_spectrum(time * downsampling_ + part, end_time * downsampling_);
  };
  const SigprocHeader& header = file_.header();
  if (downsampling_ == 1 && header.bits == 8 && header.ifs == 1 && !file_.is_signed()) {
    return rows::scale(reinterpret_cast<const std::uint8_t*>(stored(0).data()), gains_.data(),
                       offsets_.data(), levels);
  }
  file_.unpack(stored(0), spectrum_);
  if (downsampling_ == 1) return rows::scale(spectrum_.data(), gains_.data(), offsets_.data(), levels);
  std::copy_n(spectrum_.begin(), sum_.size(), sum_.begin());
  for (std::size_t part = 1; part < downsampling_; ++part) {
    file_.unpack(stored(part), spectrum_);
    for (std::size_t i = 0; i < sum_.size(); ++i) sum_[i] += spectrum_[i];
  }
  rows::scale(sum_.data(), gains_.data(), offsets_.data(), levels);
}

std::int8_t LevelReader::filler(std::size_t channel, float level) const {
  if (filler_gains_[channel] == 0) return 0;
  return static_cast<std::int8_t>(
      std::lround(std::clamp(level * filler_gains_[channel] + dither(channel), -127.0F, 127.0F)));
}

void LevelReader::apply_mask(std::size_t first, std::size_t count) {
  if (count == 0) return;
  const std::size_t first_spectrum = first * downsampling_;
  const std::size_t end_spectrum = (first + count) * downsampling_;
  // Fills every row that holds any of these spectra.
  const auto fill = [&](std::size_t from, std::size_t to, std::size_t channel, float level) {
    const std::int8_t value = filler(channel, level);
    const std::size_t end = pieces_of(std::min(to, end_spectrum), downsampling_);
    for (std::size_t time = std::max(from / downsampling_, first); time < end; ++time)
      row(time - first)[channel] = value;
  };
  const std::size_t length = mask_.stretch_spectra;
  for (std::size_t i = first_spectrum / length; i < mask_.stretches.size() && i * length < end_spectrum;
       ++i) {
    const SpoiltStretch& stretch = mask_.stretches[i];
    for (const auto channel : stretch.channels) fill(i * length, (i + 1) * length, channel, stretch.level);
  }
  auto burst = std::ranges::upper_bound(mask_.bursts, first_spectrum, {}, &Burst::end);
  for (; burst != mask_.bursts.end() && burst->first < end_spectrum; ++burst) {
    for (std::size_t channel = 0; channel < file_.channels(); ++channel)
      fill(burst->first, burst->end, channel, burst->level);
  }
}

}  // namespace pulsegrid
