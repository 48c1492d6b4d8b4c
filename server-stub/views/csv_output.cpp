#include <fmt/format.h>

#include "common/text.hpp"
#include "server-stub/views/formats.hpp"

namespace pulsegrid::server::views {

std::string csv_cell(std::string_view text) {
  std::string cell = "\"";
  // Where semicolons part the columns, a spreadsheet may begin a new cell after one, despite the quotes.
  bool at_start = true;
  for (const char letter : printable(text)) {
    if (at_start && std::string_view("=+-@").find(letter) != std::string_view::npos) cell += '\'';
    cell.append(letter == '"' ? 2 : 1, letter);
    at_start = letter == ';' || (at_start && (letter == ' ' || letter == '"'));
  }
  return cell + '"';
}

std::string to_csv(const Results& results) {
  std::string text =
      "batch,rank,frequency_hz,significance,is_significant,dispersion_measure,power,harmonics,period_s,"
      "radius_lt_s,phase_rad,detections,flags,series,validated\r\n";
  for (const auto& batch : results.batches) {
    for (const auto& candidate : batch.ranking.candidates) {
      const Candidate& found = candidate.found;
      text += fmt::format("{},{},{},{:.2f},{},{:.7g},{:.2f},{},{},{},{},{},{},{},{}\r\n",
                          csv_cell(candidate.batch), candidate.rank, found.frequency_hz, found.significance,
                          found.is_significant, found.dispersion_measure, found.power, found.best.harmonics,
                          found.best.period_s, found.best.radius_lt_s, found.best.phase_rad, found.detections,
                          fmt::join(found.flags, " "), csv_cell(candidate.series), candidate.validated);
    }
  }
  return text;
}

}  // namespace pulsegrid::server::views
