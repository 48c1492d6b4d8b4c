#pragma once

#include <string>

#include "client/data_folder.hpp"

namespace pulsegrid::client {

/// Both read the stored state, so they work whether or not a daemon runs.
std::string status_text(const DataFolder& folder, double now_unix_s);
std::string status_json(const DataFolder& folder, double now_unix_s);

}  // namespace pulsegrid::client
