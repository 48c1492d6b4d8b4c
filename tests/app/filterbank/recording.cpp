#include "tests/app/filterbank/recording.hpp"

#include <gsl/gsl_randist.h>

#include <algorithm>
#include <cmath>

#include "app/search/random.hpp"

namespace pulsegrid::test {

std::string sigproc_string(const std::string& text) {
  const auto length = static_cast<std::int32_t>(text.size());
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text;
}

std::string sigproc_header(const std::string& entries) {
  return sigproc_string("HEADER_START") + entries + sigproc_string("HEADER_END");
}

std::string pack_samples(const std::vector<float>& samples, int bits) {
  if (bits == 32) return {reinterpret_cast<const char*>(samples.data()), 4 * samples.size()};
  std::string bytes((samples.size() * bits + 7) / 8, '\0');
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const long level = std::clamp(std::lround(samples[i]), 0L, (1L << bits) - 1);
    char* const byte = &bytes[i * bits / 8];
    byte[0] = static_cast<char>(byte[0] | level << (i * bits % 8));
    if (bits == 16) byte[1] = static_cast<char>(level >> 8);
  }
  return bytes;
}

double Recording::delay(double dm, int channel) const {
  return 4149.378 * dm * (1 / (mhz(channel) * mhz(channel)) - 1 / (mhz(0) * mhz(0))) / sample_time_s;
}

bool Recording::in_pulse(int spectrum, int channel, double dm, double period, double width) const {
  const double since_pulse = spectrum + 0.5 - 100 - delay(dm, channel);
  return since_pulse - period * std::floor(since_pulse / period) < width;
}

std::string Recording::header() const {
  std::string entries = sigproc_entry("data_type", 1) + sigproc_entry("nchans", channels) +
                        sigproc_entry("nbits", bits) + sigproc_entry("nifs", ifs) +
                        sigproc_entry("tsamp", sample_time_s) + sigproc_entry("tstart", 60000.5);
  const auto stored_mhz = [&](int place) { return mhz(rising ? channels - 1 - place : place); };
  if (!with_table)
    return sigproc_header(entries + sigproc_entry("fch1", stored_mhz(0)) +
                          sigproc_entry("foff", stored_mhz(1) - stored_mhz(0)));
  entries += sigproc_string("FREQUENCY_START");
  for (int place = 0; place < channels; ++place) entries += sigproc_entry("fchannel", stored_mhz(place));
  return sigproc_header(entries + sigproc_string("FREQUENCY_END"));
}

std::string Recording::samples() const {
  const Random random = make_random(1);
  const double middle = bits == 32 ? 50 : ((1 << bits) - 1) / 2.0;
  const double deviation = bits >= 8 ? 12 : bits == 4 ? 3 : 1;
  std::vector<float> values(static_cast<std::size_t>(spectra) * ifs * channels);
  for (int row = 0; row < spectra * ifs; ++row) {
    for (int channel = 0; channel < channels; ++channel) {
      const double value = gsl_ran_gaussian_ziggurat(random.get(), 1) + signal(row / ifs, channel);
      values[static_cast<std::size_t>(row) * channels + (rising ? channels - 1 - channel : channel)] =
          static_cast<float>(middle + deviation * value);
    }
  }
  return pack_samples(values, bits);
}

}  // namespace pulsegrid::test
