#pragma once

#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

/// Serves the project until SIGINT or SIGTERM, on `listen` ("HOST:PORT") or, if that is empty, at its URL's
/// address. It prints the URL on standard output once clients can connect.
void serve(Project& project, const std::string& listen, int account_calls_per_hour);

}  // namespace pulsegrid::server
