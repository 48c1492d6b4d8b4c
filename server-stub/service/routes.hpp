#pragma once

#include "server-stub/http/http.hpp"
#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

/// Answers any request for one of the project's pages. Failures become statuses.
HttpResponse route(Project& project, const HttpRequest& request, UnixTime now);

}  // namespace pulsegrid::server
