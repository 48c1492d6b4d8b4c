#pragma once

#include <nlohmann/json_fwd.hpp>

#include "client/store/data_folder.hpp"
#include "client/store/store.hpp"

namespace pulsegrid::client {

/// Carries out an "attach" or a "detach" request, for whichever process holds the folder. Returns an object
/// whose "message" is for the user.
nlohmann::json change_membership(const DataFolder& folder, Store& store, const nlohmann::json& request);

/// Forgets the projects that are being left and have nothing more to hand in.
void finish_leaving(const DataFolder& folder, Store& store);

}  // namespace pulsegrid::client
