#pragma once

#include "server-stub/results.hpp"
#include "server-stub/status.hpp"

namespace pulsegrid::server {

std::string to_json_text(const Status& status);
std::string to_json_text(const Results& results);

}  // namespace pulsegrid::server
