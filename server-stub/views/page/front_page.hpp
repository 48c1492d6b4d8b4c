#pragma once

#include "server-stub/store/project.hpp"

namespace pulsegrid::server::views {

/// The page at the master URL, for people and for the clients that look there for the scheduler.
std::string render_front_page(Project& project, UnixTime now);

}  // namespace pulsegrid::server::views
