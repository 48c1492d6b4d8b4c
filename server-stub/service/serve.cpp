#include "server-stub/service/serve.hpp"

#include <sys/resource.h>

#include <cstdio>

#include "common/error.hpp"
#include "server-stub/http/http_server.hpp"
#include "server-stub/service/service.hpp"

namespace pulsegrid::server {

void serve(Project& project, const std::string& listen, int account_calls_per_hour) {
  if (listen.empty() && project.url.is_https) {
    throw Error(ExitCode::usage,
                "{} needs a reverse proxy for TLS; give the address behind it with --listen HOST:PORT",
                project.url.text());
  }
  // A download takes two descriptors, and the usual soft limit is 1,024.
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
  HttpServer server(listen.empty() ? project.url.endpoint : parse_endpoint(listen), {});
  if (project.url.endpoint.port == 0) project.url.endpoint.port = server.port();
  Service service(project, account_calls_per_hour);
  fmt::print("Serving {}\n", project.url.text());
  std::fflush(stdout);
  server.run(
      [&](const HttpRequest& request, const HttpResponder& respond) { service.handle(request, respond); });
}

}  // namespace pulsegrid::server
