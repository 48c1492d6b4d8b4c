#pragma once

// What `status` and `results` print. docs/results.md has an example of each.

#include "server-stub/views/results.hpp"
#include "server-stub/views/status.hpp"

namespace pulsegrid::server::views {

std::string to_text(const Status& status, UnixTime now);
std::string to_text(const Results& results);

std::string to_json_text(const Status& status);
std::string to_json_text(const Results& results);

std::string to_csv(const Results& results);

/// Text as one cell, which a spreadsheet will not take for a formula.
std::string csv_cell(std::string_view text);

}  // namespace pulsegrid::server::views
