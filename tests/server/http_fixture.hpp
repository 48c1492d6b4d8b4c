#pragma once

#include "server-stub/http/http_server.hpp"
#include "server-stub/service/service.hpp"
#include "tests/server/load/wire.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {

/// The project, served on loopback by this process.
class HttpTest : public ProjectTest {
 protected:
  void TearDown() override {
    if (server) server->stop();
    ProjectTest::TearDown();
  }

  void start(const HttpLimits& limits = {}, int account_calls = default_account_calls_per_hour) {
    server = std::make_unique<HttpServer>(Endpoint{"127.0.0.1", 0}, limits);
    service = std::make_unique<Service>(served, account_calls, [time = now] { return time; });
    thread = std::jthread([this] {
      server->run([this](const auto& request, const auto& respond) { service->handle(request, respond); });
    });
  }

  /// The whole response, with its head.
  std::string exchange(std::string_view line, std::string_view fields = "", std::string_view body = "") {
    if (!server) start();
    const load::Wire wire(server->port());
    wire.send(fmt::format("{} HTTP/1.1\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}", line,
                          body.size(), fields, body));
    return wire.receive();
  }

  static std::string body_of(const std::string& response) {
    return response.substr(response.find("\r\n\r\n") + 4);
  }

  Project served{project.folder};
  std::unique_ptr<HttpServer> server;
  std::unique_ptr<Service> service;
  std::jthread thread;
};

}  // namespace pulsegrid::server
