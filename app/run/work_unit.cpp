#include "app/run/work_unit.hpp"

#include <fmt/format.h>

#include "app/io/zap_file.hpp"
#include "common/hash.hpp"
#include "common/search/bank_file.hpp"

namespace pulsegrid {

WorkUnit::WorkUnit(const SearchFlags& flags) : inputs_(flags.inputs), settings_(flags.settings) {
  for (const auto& input : inputs_) {
    const SeriesHeader header = read_series_header(input);
    shapes_.push_back(
        blaming(input, [&] { return make_shape(header.samples, header.sample_time_s, settings_); }));
  }
  bank_ = read_bank(flags.bank);
  if (!flags.zap_list.empty()) bands_ = read_zap_list(flags.zap_list);
  shared_digest_ =
      fmt::format("{} {} {} {} {} {}", digest_of(bank_), digest_of(bands_), settings_.max_frequency_hz,
                  settings_.false_alarm, settings_.padding, settings_.window_bins);
  if (flags.exact_scores) shared_digest_ += " exact";
}

LoadedSeries WorkUnit::load(std::size_t series) const {
  Series file = read_series(inputs_[series]);
  return blaming(inputs_[series], [&] {
    return LoadedSeries{
        file.header, make_observation(std::move(file.samples), file.header.sample_time_s, settings_, bands_),
        sha256_hex(file.digest + " " + shared_digest_)};
  });
}

}  // namespace pulsegrid
