#pragma once

// What the admin's commands print. Text from hosts and file names is made safe for a terminal.

#include "server-stub/results.hpp"
#include "server-stub/status.hpp"
#include "server-stub/submission/submit.hpp"

namespace pulsegrid::server {

std::string to_text(const Receipt& receipt);
std::string to_text(const Status& status);
std::string to_text(const Results& results);

}  // namespace pulsegrid::server
