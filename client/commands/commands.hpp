#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

#include "client/store/data_folder.hpp"

namespace pulsegrid::client {

// The commands that work whether or not a daemon runs.

nlohmann::json read_status(const DataFolder& folder);
/// Has the daemon carry out an "attach" or a "detach", or does it here. Returns what to tell the user.
std::string request_membership(const DataFolder& folder, const nlohmann::json& request);

void show_status(const DataFolder& folder, bool as_json);
/// Shows it each second, until interrupted.
void watch_status(const DataFolder& folder, bool as_json);
/// Returns once every task has stopped.
void pause_client(const DataFolder& folder);
void resume_client(const DataFolder& folder);
void detach(const DataFolder& folder, const std::string& url, bool force);
void show_doctor(const DataFolder& folder);

}  // namespace pulsegrid::client
