#pragma once

// SIGPROC files laid out from the format's description, without the product's writer.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace pulsegrid::test {

std::string sigproc_string(const std::string& text);

template <typename T>
std::string sigproc_entry(const std::string& keyword, T value) {
  return sigproc_string(keyword).append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string sigproc_header(const std::string& entries);

/// Rounds and packs samples that lie within the depth's range.
std::string pack_samples(const std::vector<float>& samples, int bits);

/// A filterbank of unit Gaussian noise, from 1,500 MHz down to 1,200.
struct Recording {
  int channels = 64;
  int spectra = 16384;
  double sample_time_s = 1e-3;
  int bits = 32;
  int ifs = 1;
  bool rising = false;
  bool with_table = false;
  /// Added to the noise. Channel 0 is the highest, whatever the file's order.
  std::function<double(int spectrum, int channel)> signal = [](int, int) { return 0; };

  [[nodiscard]] double mhz(int channel) const { return 1500 - channel * 300.0 / channels; }
  /// In samples, after the highest channel.
  [[nodiscard]] double delay(double dm, int channel) const;
  /// Whether this channel holds a pulse now. One of them reaches the highest channel at sample 100.
  [[nodiscard]] bool in_pulse(int spectrum, int channel, double dm, double period, double width) const;

  [[nodiscard]] std::string header() const;
  [[nodiscard]] std::string samples() const;
  [[nodiscard]] std::string bytes() const { return header() + samples(); }
};

}  // namespace pulsegrid::test
