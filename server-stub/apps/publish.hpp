#pragma once

#include "server-stub/apps/bundle.hpp"
#include "server-stub/apps/release.hpp"

namespace pulsegrid::server {

/// Makes a signed bundle its platform's newest release, unless it is that already. A bundle that clients
/// would refuse changes nothing.
Release publish(const std::filesystem::path& project_folder, const Bundle& bundle);

}  // namespace pulsegrid::server
