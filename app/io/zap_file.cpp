#include "app/io/zap_file.hpp"

#include <spdlog/spdlog.h>

#include <array>

#include "common/number_table.hpp"

namespace pulsegrid {

std::vector<Band> read_zap_list(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 2> columns{"low frequency", "high frequency"};
  constexpr std::size_t max_bands = 1'000'000;
  std::vector<Band> bands;
  read_number_table(path, {columns, max_bands}, [&](std::span<const double> row) {
    const Band band{row[0], row[1]};
    if (band.low_hz < 0) throw Error(ExitCode::bad_input, "the frequency {} Hz is negative", band.low_hz);
    if (band.high_hz < band.low_hz) {
      throw Error(ExitCode::bad_input,
                  "the band ends at {} Hz, below its start at {} Hz; give low and high, not centre and width",
                  band.high_hz, band.low_hz);
    }
    bands.push_back(band);
  });
  if (bands.empty()) spdlog::warn("{}: the zap list has no bands, so nothing is zapped", path.string());
  return bands;
}

}  // namespace pulsegrid
