#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>
#include <string>

#include "client/store/data_folder.hpp"

namespace pulsegrid::client {

// The daemon listens on a Unix socket in its folder. A connection carries one line of JSON to it, and one
// back.

using Answerer = std::function<nlohmann::json(const nlohmann::json&)>;

/// Only for the holder of the folder's lock.
FileDescriptor listen_for_control(const DataFolder& folder);

/// The line that answers a request's line. What `answer` throws goes back to be thrown by `ask_daemon`.
std::string answer_line(const Answerer& answer, const std::string& line);

/// Empty if no process holds the folder.
std::optional<nlohmann::json> ask_daemon(const DataFolder& folder, const nlohmann::json& request);

}  // namespace pulsegrid::client
