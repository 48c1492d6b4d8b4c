#pragma once

#include <nlohmann/json_fwd.hpp>

#include "client/daemon/context.hpp"
#include "client/running/runner.hpp"

namespace pulsegrid::client {

using Json = nlohmann::json;

// docs/client-reference.md lists the fields. All text in them is safe to print.

/// What the stored state tells while no daemon runs.
Json stored_status(const DataFolder& folder, Store& store);

Json live_status(Context& context, const Runner& runner);

}  // namespace pulsegrid::client
