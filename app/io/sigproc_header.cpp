#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>

#include "app/io/series_formats.hpp"
#include "app/io/sigproc.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

constexpr std::array integer_keywords{"telescope_id",  "machine_id", "data_type", "barycentric",
                                      "pulsarcentric", "nbits",      "nchans",    "nifs",
                                      "nbeams",        "ibeam",      "nbins",     "nsamples"};
constexpr std::array real_keywords{"tstart", "tsamp",    "fch1",     "foff",    "refdm",
                                   "period", "az_start", "za_start", "src_raj", "src_dej"};
constexpr std::array<std::pair<int, std::string_view>, 13> telescope_ids{{{1, "Arecibo"},
                                                                          {2, "Ooty"},
                                                                          {3, "Nancay"},
                                                                          {4, "Parkes"},
                                                                          {5, "Jodrell"},
                                                                          {6, "GBT"},
                                                                          {7, "GMRT"},
                                                                          {8, "Effelsberg"},
                                                                          {11, "LOFAR"},
                                                                          {12, "VLA"},
                                                                          {20, "CHIME"},
                                                                          {21, "FAST"},
                                                                          {64, "MeerKAT"}}};
constexpr int max_string_bytes = 4096;  ///< SIGPROC stops at 80, but other writers store whole paths.

/// Every keyword of a header, as it is stored.
class Keywords {
 public:
  explicit Keywords(std::string_view bytes) : rest_(bytes) {
    if (!starts_like_sigproc(bytes))
      throw Error(ExitCode::bad_input, "it does not begin with SIGPROC's HEADER_START");
    if (bytes.front() == 0)
      throw Error(ExitCode::bad_input, "it is big-endian; only little-endian files can be read");
    take_string();
    for (auto keyword = take_string(); keyword != "HEADER_END"; keyword = take_string()) take_value(keyword);
    length = bytes.size() - rest_.size();
  }

  [[nodiscard]] bool has(std::string_view keyword) const { return numbers_.contains(keyword); }
  [[nodiscard]] double number(std::string_view keyword, double otherwise = 0) const {
    return has(keyword) ? numbers_.at(keyword) : otherwise;
  }
  [[nodiscard]] double required(std::string_view keyword) const {
    if (!has(keyword)) throw Error(ExitCode::bad_input, "its header has no {}", keyword);
    return number(keyword);
  }

  std::string_view source;
  std::vector<double> channel_table;
  std::size_t length = 0;

 private:
  std::string_view take_bytes(std::size_t count) {
    if (rest_.size() < count) throw Error(ExitCode::bad_input, "truncated header: it has no HEADER_END");
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  template <typename T>
  T take() {
    T value{};
    std::memcpy(&value, take_bytes(sizeof value).data(), sizeof value);
    return value;
  }

  std::string_view take_string() {
    const auto count = take<std::int32_t>();
    require_within("the length of a string in its header", count, 0, max_string_bytes);
    return take_bytes(static_cast<std::size_t>(count));
  }

  void take_value(std::string_view keyword) {
    const auto is_it = [&](const char* known) { return keyword == known; };
    if (std::ranges::any_of(integer_keywords, is_it)) {
      numbers_[keyword] = take<std::int32_t>();
    } else if (std::ranges::any_of(real_keywords, is_it)) {
      numbers_[keyword] = take<double>();
    } else if (keyword == "signed") {
      numbers_[keyword] = take<std::int8_t>();
    } else if (keyword == "fchannel") {
      channel_table.push_back(take<double>());
    } else if (keyword == "source_name") {
      source = take_string();
    } else if (keyword == "rawdatafile") {
      take_string();
    } else if (keyword == "npuls") {
      take<std::int64_t>();
    } else if (keyword != "FREQUENCY_START" && keyword != "FREQUENCY_END") {
      throw Error(ExitCode::bad_input,
                  "its header has the unknown keyword \"{}\", whose value cannot be skipped",
                  printable(keyword.substr(0, 80)));
    }
  }

  std::string_view rest_;
  std::map<std::string_view, double> numbers_;
};

std::vector<double> channels_of(const Keywords& keywords) {
  const double type = keywords.number("data_type", 1);
  if (type != 0 && type != 1 && type != 2) {
    throw Error(ExitCode::bad_input, "its data_type is {}, neither a filterbank (1) nor a time series (2)",
                type);
  }
  const auto& table = keywords.channel_table;
  // A series may keep the channel count of the filterbank that it came from.
  const double count =
      type == 2 ? 1 : keywords.number("nchans", std::max(1.0, static_cast<double>(table.size())));
  require_within("the header's nchans", count, 1, max_channels);
  if (count == 1) return {keywords.number("fch1")};

  std::vector<double> channels = table;
  if (table.empty()) {
    const double first = keywords.required("fch1");
    const double step = keywords.required("foff");
    for (int channel = 0; channel < count; ++channel) channels.push_back(first + channel * step);
  } else if (static_cast<double>(table.size()) != count) {
    throw Error(ExitCode::bad_input, "the header's nchans is {}, but its table lists {} channels", count,
                table.size());
  }
  for (const double mhz : channels) require_within("each channel's frequency in MHz", mhz, 1, 1e6);
  if (std::ranges::min(channels) == std::ranges::max(channels)) {
    throw Error(ExitCode::bad_input, "all of its {} channels are at {} MHz", count, channels.front());
  }
  return channels;
}

SeriesHeader description_of(const Keywords& keywords, double highest_mhz) {
  SeriesHeader header{.sample_time_s = keywords.required("tsamp"),
                      .scale = 1,
                      .start_mjd = keywords.number("tstart"),
                      .centre_frequency_mhz = highest_mhz,
                      .right_ascension = keywords.number("src_raj"),
                      .declination = keywords.number("src_dej"),
                      .dispersion_measure = keywords.number("refdm"),
                      .source = printable(keywords.source),
                      .barycentric = keywords.number("barycentric") != 0};
  for (const auto& [id, name] : telescope_ids) {
    if (id == keywords.number("telescope_id")) header.telescope = name;
  }
  header.has_position = header.right_ascension != 0 || header.declination != 0;
  // A writer that fills in zeros for the position does so for the DM too.
  const bool placeholders = keywords.has("src_raj") && !header.has_position && header.dispersion_measure == 0;
  header.has_dispersion_measure = keywords.has("refdm") && !placeholders;
  check_description(header);
  return header;
}

template <typename T>
std::string stored_value(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string stored_string(std::string_view text) {
  return stored_value(static_cast<std::int32_t>(text.size())).append(text);
}

}  // namespace

bool starts_like_sigproc(std::string_view bytes) {
  return bytes.size() >= sigproc_signature_bytes && bytes.substr(4).starts_with("HEADER_START");
}

SigprocHeader parse_sigproc_header(std::string_view bytes) {
  const Keywords keywords(bytes);
  const double bits = keywords.required("nbits");
  if (bits < 1 || bits > 32 || !std::has_single_bit(static_cast<unsigned>(bits))) {
    throw Error(ExitCode::bad_input, "the header's nbits must be 1, 2, 4, 8, 16 or 32, not {}", bits);
  }
  require_within("the header's nifs", keywords.number("nifs", 1), 1, 16);
  const double sign = keywords.number("signed");
  std::vector<double> channels = channels_of(keywords);
  return {.description = description_of(keywords, std::ranges::max(channels)),
          .bytes = keywords.length,
          .bits = static_cast<std::uint32_t>(bits),
          .ifs = static_cast<std::uint32_t>(keywords.number("nifs", 1)),
          .channels_mhz = std::move(channels),
          .stated_spectra = static_cast<std::int64_t>(keywords.number("nsamples")),
          .signedness = sign == 0  ? Signedness::no
                        : sign < 0 ? Signedness::yes
                                   : Signedness::disputed};
}

std::string format_tim_header(const SeriesHeader& header, int bits) {
  std::string bytes = stored_string("HEADER_START");
  const auto put = [&](std::string_view keyword, auto value) {
    bytes += stored_string(keyword) + stored_value(value);
  };
  if (!header.source.empty())
    bytes += stored_string("source_name") + stored_string(header.source.substr(0, 79));
  for (const auto& [id, name] : telescope_ids) {
    if (name == header.telescope) put("telescope_id", id);
  }
  if (header.right_ascension != 0 || header.declination != 0) {
    put("src_raj", header.right_ascension);
    put("src_dej", header.declination);
  }
  if (header.has_dispersion_measure || header.dispersion_measure != 0)
    put("refdm", header.dispersion_measure);
  put("data_type", 2);
  put("barycentric", header.barycentric ? 1 : 0);
  put("fch1", header.centre_frequency_mhz);
  put("nchans", 1);
  put("nifs", 1);
  put("nbits", bits);
  put("tstart", static_cast<double>(header.start_mjd));
  put("tsamp", header.sample_time_s);
  return bytes + stored_string("HEADER_END");
}

}  // namespace pulsegrid
