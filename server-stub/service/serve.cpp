#include "server-stub/service/serve.hpp"

#include <cstdio>

#include "common/error.hpp"
#include "server-stub/http/http_server.hpp"
#include "server-stub/service/routes.hpp"

namespace pulsegrid::server {

void serve(Project& project, const std::string& listen) {
  if (listen.empty() && project.url.is_https) {
    throw Error(ExitCode::usage,
                "{} needs a reverse proxy for TLS; give the address behind it with --listen HOST:PORT",
                project.url.text());
  }
  HttpServer server(listen.empty() ? project.url.endpoint : parse_endpoint(listen), {},
                    [&](const HttpRequest& request) { return route(project, request, current_time()); });
  if (project.url.endpoint.port == 0) project.url.endpoint.port = server.port();
  fmt::print("Serving {}\n", project.url.text());
  std::fflush(stdout);
  server.run();
}

}  // namespace pulsegrid::server
