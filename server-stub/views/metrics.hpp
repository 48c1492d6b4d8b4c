#pragma once

#include "server-stub/store/database.hpp"

namespace pulsegrid::server::views {

/// In Prometheus's text format. No label holds a volunteer's text.
std::string format_metrics(Database& database, UnixTime now);

}  // namespace pulsegrid::server::views
