#pragma once

#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

/// Makes `target`, which must not exist, a project that holds this one as it is at one moment. It holds up no
/// server, and appears whole or not at all.
void back_up(Project& project, const std::filesystem::path& target);

}  // namespace pulsegrid::server
