#pragma once

// A made-up survey of any size. Its series have no files, but its results are ones that they could give.

#include "common/search/result_file.hpp"
#include "server-stub/submission/search.hpp"

namespace pulsegrid::server::load {

/// As long as a PALFA beam's, searched to 400 Hz.
CheckedSeries made_up_series(const std::string& name, std::size_t templates);

std::vector<Orbit> made_up_bank(std::size_t templates);

/// Rows of noise for such a series. The seed chooses them, and `scale` multiplies their powers.
std::vector<ResultRow> made_up_rows(std::span<const Orbit> bank, std::uint64_t seed, double scale = 1);

/// Creates a project with one series in each work unit, at quorum 2, and returns the keys of its accounts.
std::vector<std::string> create_survey(const std::filesystem::path& folder, std::span<const Orbit> bank,
                                       std::size_t work_units, std::size_t accounts);

}  // namespace pulsegrid::server::load
