#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace pulsegrid::client {

/// A status, for people.
std::string status_text(const nlohmann::json& status);

}  // namespace pulsegrid::client
