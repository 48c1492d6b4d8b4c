#include "app/io/inf_file.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "app/io/series_formats.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

/// The letters of a label in lower case, so that neither its spacing nor a byte-order mark matters.
std::string letters_of(std::string_view label) {
  std::string letters;
  for (const unsigned char letter : label) {
    if (std::isalpha(letter) != 0) letters.push_back(static_cast<char>(std::tolower(letter)));
  }
  return letters;
}

/// The first = outside brackets, as older labels hold "(1=yes, 0=no)" and a value may hold anything.
std::size_t separator_in(std::string_view line) {
  auto mark = line.find_first_of("=(");
  while (mark != line.npos && line[mark] == '(') mark = line.find_first_of("=(", line.find(')', mark));
  return mark;
}

struct InfLine {
  std::size_t line = 0;
  std::string letters;
  std::string_view label;
  std::string_view value;

  [[nodiscard]] Error complaint(std::string_view cause) const {
    return {ExitCode::bad_input,
            "line {}: \"{}\" is \"{}\", {}",
            line,
            printable(label.substr(0, 60)),
            printable(value.substr(0, 60)),
            cause};
  }

  [[nodiscard]] double number(std::string_view word) const {
    const auto parsed = parse_number(word);
    if (parsed && std::isfinite(*parsed)) return *parsed;
    throw complaint(word.find(',') == word.npos ? "not a finite number"
                                                : "but a number needs a decimal point and no commas");
  }

  [[nodiscard]] std::uint32_t count(std::string_view word) const {
    const double parsed = number(word);
    if (parsed < 0 || parsed > UINT32_MAX || parsed != std::floor(parsed))
      throw complaint("not a possible count");
    return static_cast<std::uint32_t>(parsed);
  }

  [[nodiscard]] bool flag() const {
    if (value != "0" && value != "1") throw complaint("not 0 or 1");
    return value == "1";
  }

  /// From -08:47:43.7 to -84743.7.
  [[nodiscard]] double packed_angle() const {
    const auto parts = split_words(value, ": \t");
    if (parts.size() != 3) throw complaint("not three numbers between colons");
    const double minutes = number(parts[1]);
    const double seconds = number(parts[2]);
    if (minutes < 0 || minutes >= 60 || seconds < 0 || seconds > 60) throw complaint("not a possible angle");
    const double whole = number(parts[0]);
    return std::copysign(std::abs(whole) * 1e4 + minutes * 100 + seconds, whole);
  }

  [[nodiscard]] long double mjd() const {
    long double exact = number(value);
    std::from_chars(value.data(), value.data() + value.size(), exact);
    return exact;
  }
};

/// Lines are found by their labels, as which of them a file has depends on its telescope and band.
class InfLines {
 public:
  explicit InfLines(std::string_view text) {
    if (text.find('\0') != text.npos)
      throw Error(ExitCode::bad_input, "this is not plain text; save it as ASCII or UTF-8");
    std::size_t number = 0;
    for (const auto line : split_lines(text)) {
      ++number;
      const auto mark = separator_in(line);
      std::string letters = letters_of(line.substr(0, mark));
      if (letters.starts_with("anyadditionalnotes")) break;
      if (mark == line.npos || trim(line).starts_with('#')) continue;
      lines_.push_back({number, std::move(letters), trim(line.substr(0, mark)), trim(line.substr(mark + 1))});
    }
  }

  [[nodiscard]] std::vector<const InfLine*> all(std::string_view label) const {
    const std::string letters = letters_of(label);
    std::vector<const InfLine*> found;
    for (const InfLine& line : lines_) {
      if (line.letters.starts_with(letters)) found.push_back(&line);
    }
    return found;
  }

  [[nodiscard]] const InfLine* find(std::string_view label) const {
    const auto found = all(label);
    for (const InfLine* line : found) {
      if (line->value != found[0]->value)
        throw line->complaint(fmt::format("unlike on line {}", found[0]->line));
    }
    return found.empty() ? nullptr : found[0];
  }

  [[nodiscard]] const InfLine& required(std::string_view label) const {
    if (const InfLine* line = find(label)) return *line;
    throw Error(ExitCode::bad_input, "it has no line \"{} = ...\"", label);
  }

  [[nodiscard]] double number(std::string_view label) const {
    const InfLine* line = find(label);
    return line != nullptr ? line->number(line->value) : 0;
  }

  [[nodiscard]] std::string text(std::string_view label) const {
    const InfLine* line = find(label);
    return line != nullptr ? printable(line->value.substr(0, 256)) : "";
  }

 private:
  std::vector<InfLine> lines_;
};

SeriesHeader header_of(const InfLines& lines) {
  const InfLine& samples = lines.required("Number of bins in the time series");
  const InfLine& width = lines.required("Width of each time series bin");
  SeriesHeader header{.samples = samples.count(samples.value),
                      .sample_time_s = width.number(width.value),
                      .scale = 1,
                      .centre_frequency_mhz = lines.number("Central freq of low channel") +
                                              std::max(0.0, lines.number("Number of channels") - 1) *
                                                  lines.number("Channel bandwidth"),
                      .dispersion_measure = lines.number("Dispersion measure"),
                      .source = lines.text("Object being observed"),
                      .telescope = lines.text("Telescope used"),
                      .has_dispersion_measure = lines.find("Dispersion measure") != nullptr};
  if (header.telescope.starts_with("None") || header.telescope == "Unknown") header.telescope.clear();
  if (const InfLine* line = lines.find("Epoch of observation")) header.start_mjd = line->mjd();
  if (const InfLine* line = lines.find("Barycentered")) header.barycentric = line->flag();
  if (const InfLine* line = lines.find("J2000 Right Ascension")) {
    header.right_ascension = line->packed_angle();
    header.declination = lines.required("J2000 Declination").packed_angle();
  }
  header.has_position = header.right_ascension != 0 || header.declination != 0;
  check_sample_count(header.samples);
  check_description(header);
  return header;
}

std::vector<SampleRange> recorded_ranges(const InfLines& lines, std::uint32_t samples) {
  const InfLine* breaks = lines.find("Any breaks in the data");
  if (breaks == nullptr || !breaks->flag()) return {{0, samples - 1}};
  std::vector<SampleRange> ranges;
  for (const InfLine* line : lines.all("On/Off bin pair")) {
    const auto ends = split_words(line->value, ", \t");
    if (ends.size() != 2) throw line->complaint("not a first and a last sample");
    const SampleRange range{line->count(ends[0]), line->count(ends[1])};
    if (range.last >= samples) throw line->complaint(fmt::format("but the series has {} samples", samples));
    if (range.first > range.last || (!ranges.empty() && range.first < ranges.back().last)) {
      throw line->complaint("which is out of order");
    }
    ranges.push_back(range);
  }
  if (ranges.empty()) throw breaks->complaint("but no \"On/Off bin pair\" follows");
  // This pair only says that the padding runs to the end.
  if (ranges.size() > 1 && ranges.back().first == samples - 1) ranges.pop_back();
  return ranges;
}

}  // namespace

InfFile parse_inf(std::string_view text) {
  const InfLines lines(text);
  const SeriesHeader header = header_of(lines);
  return {header, recorded_ranges(lines, header.samples)};
}

}  // namespace pulsegrid
