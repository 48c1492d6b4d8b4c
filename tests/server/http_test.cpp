#include <netinet/in.h>
#include <sys/socket.h>

#include <thread>

#include "common/protocol/master_page.hpp"
#include "server-stub/http/http_server.hpp"
#include "server-stub/service/routes.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

using testing::EndsWith;
using testing::StartsWith;

/// A bare connection to our own server, so that a test controls every byte.
class Socket {
 public:
  explicit Socket(std::uint16_t port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }

  void send(std::string_view bytes) const { EXPECT_TRUE(write_all(socket_.get(), bytes)); }

  /// Reads to the end of the connection, or until the text ends with `last`.
  [[nodiscard]] std::string receive(std::string_view last = {}) const {
    std::string text;
    std::array<char, 4096> block{};
    while (last.empty() || !text.ends_with(last)) {
      const auto count = ::read(socket_.get(), block.data(), block.size());
      if (count <= 0) break;
      text.append(block.data(), static_cast<std::size_t>(count));
    }
    return text;
  }

 private:
  FileDescriptor socket_;
};

class Http : public ProjectTest {
 protected:
  void TearDown() override {
    if (server) server->stop();
  }

  void start(const HttpLimits& limits = {}) {
    server = std::make_unique<HttpServer>(Endpoint{"127.0.0.1", 0}, limits, [this](const auto& request) {
      return route(served, request, now);
    });
    thread = std::jthread([this] { server->run(); });
  }

  std::string exchange(std::string_view line, std::string_view fields = "", std::string_view body = "") {
    if (!server) start();
    const Socket socket(server->port());
    socket.send(fmt::format("{} HTTP/1.1\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}", line,
                            body.size(), fields, body));
    return socket.receive();
  }

  static std::string body_of(const std::string& response) {
    return response.substr(response.find("\r\n\r\n") + 4);
  }

  Project served{project.folder};
  std::unique_ptr<HttpServer> server;
  std::jthread thread;
};

TEST_F(Http, PagesLieBelowTheMasterUrl) {
  EXPECT_THAT(protocol::parse_master_page(exchange("GET /lab")),
              ElementsAre("http://127.0.0.1:8080/lab/scheduler"));
  EXPECT_EQ(protocol::parse_project_config(body_of(exchange("GET /lab/get_project_config.php"))).name,
            "Test");
  const auto query = protocol::format_account_query({"ann@example.org", md5_hex("x"), "Ann A"});
  const auto created = body_of(exchange("GET /lab/create_account.php?" + query));
  EXPECT_THAT(protocol::parse_account_reply(created).authenticator, SizeIs(32));
  EXPECT_EQ(body_of(exchange("GET /lab/lookup_account.php?" + query)), created);
  for (const char* path : {"/", "/labs/", "/lab/project.db", "/lab/download/", "/lab/download/../project.db",
                           "/lab/download/%2e%2e/project.db", "/lab/download/absent.bank"}) {
    EXPECT_THAT(exchange(fmt::format("GET {}", path)), StartsWith("HTTP/1.1 404")) << path;
  }
}

TEST_F(Http, DownloadsAreVerbatimAndResume) {
  std::string bank;
  for (int line = 0; line < 30'000; ++line) bank += fmt::format("{}\n", line);
  submit(
      project, {.series = {scratch.write("a.bin4", "a")}, .bank = scratch.write("b", bank)},
      [&](const auto&, const auto&) { return needs; }, now);
  auto ann = join("ann");
  const auto path = "/lab/download/" + call(ann, 1).files.at(1).name;

  EXPECT_TRUE(body_of(exchange("GET " + path)) == bank);
  const auto rest = exchange("GET " + path, "Range: bytes=70000-\r\n");
  EXPECT_THAT(rest, StartsWith("HTTP/1.1 206"));
  EXPECT_THAT(rest,
              HasSubstr(fmt::format("Content-Range: bytes 70000-{}/{}\r\n", bank.size() - 1, bank.size())));
  EXPECT_TRUE(body_of(rest) == bank.substr(70000));
  EXPECT_THAT(exchange("GET " + path, "Range: bytes=9999999-\r\n"), StartsWith("HTTP/1.1 416"));
  EXPECT_EQ(body_of(exchange("HEAD " + path)), "");
}

TEST_F(Http, AConnectionIsKeptAliveAndToldToContinue) {
  start();
  const Socket socket(server->port());
  const auto body = protocol::format_upload_request({.name = "wu1_0_0", .is_size_query = true});
  for (int call = 0; call < 2; ++call) {
    socket.send(fmt::format(
        "POST /lab/file_upload_handler HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        body.size()));
    EXPECT_EQ(socket.receive("\r\n\r\n"), "HTTP/1.1 100 Continue\r\n\r\n");
    socket.send(body);
    EXPECT_THAT(socket.receive("</data_server_reply>\n"), HasSubstr("<file_size>0</file_size>"));
  }
}

TEST_F(Http, BadRequestsAreRefusedWithTheReason) {
  start({.max_body_bytes = 1000});
  EXPECT_THAT(exchange("POST /lab/scheduler", "", std::string(1001, 'x')),
              EndsWith("A request may have 1000 bytes\n"));
  EXPECT_THAT(exchange("POST /lab/scheduler", "", "<scheduler_request>"), HasSubstr("malformed XML"));
  EXPECT_THAT(exchange("GET /lab/", "X: " + std::string(9000, 'x') + "\r\n"), StartsWith("HTTP/1.1 431"));
  EXPECT_THAT(exchange("DELETE /lab/"), StartsWith("HTTP/1.1 501"));
  EXPECT_THAT(exchange("not a request"), StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(exchange("GET /lab/"), StartsWith("HTTP/1.1 200"));
}

TEST_F(Http, AStalledRequestHoldsUpNoOther) {
  start();
  const Socket stalled(server->port());
  stalled.send("GET /lab/ HT");
  EXPECT_THAT(exchange("GET /lab/"), StartsWith("HTTP/1.1 200"));
  stalled.send("TP/1.0\r\n\r\n");
  EXPECT_THAT(stalled.receive(), StartsWith("HTTP/1.1 200"));
}

TEST_F(Http, AnIdleConnectionIsClosed) {
  start({.idle_timeout = std::chrono::milliseconds(50)});
  EXPECT_EQ(Socket(server->port()).receive(), "");
}

TEST_F(Http, NothingIsAcknowledgedThatCouldNotBeStored) {
  queue({"a.bin4"});
  auto ann = join("ann");
  const auto request = protocol::format_upload_request(upload_of(ann, fetch(ann), result_at(100)));
  project.database.run(
      "CREATE TRIGGER full BEFORE INSERT ON outputs BEGIN SELECT raise(ABORT, 'disk full'); END");
  EXPECT_THAT(exchange("POST /lab/file_upload_handler", "", request), StartsWith("HTTP/1.1 503"));
  project.database.run("DROP TRIGGER full");
  EXPECT_THAT(exchange("POST /lab/file_upload_handler", "", request), HasSubstr("<status>0</status>"));
}

TEST_F(Http, TheStockClientsRequestsAreAnswered) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto answer = [&, key = join("ann").request.authenticator](const char* name) {
    auto text = read_file(test::shared_folder() / "boinc/captures" / name, 1 << 20);
    text.replace(text.find("0123456789abcdef"), key.size(), key);
    return protocol::parse_scheduler_reply(body_of(exchange("POST /lab/scheduler", "", text)));
  };
  EXPECT_THAT(answer("30_nvidia_amd_intel_request_constructed.xml").messages, SizeIs(4));
  EXPECT_THAT(gather_status(project).hosts.at(0).devices, SizeIs(3));
  EXPECT_THAT(answer("14_report_error_request.xml").acknowledged, ElementsAre("wu2_0"));
}

TEST(Ranges, FollowTheStandard) {
  using enum ByteRange::Kind;
  EXPECT_EQ(select_range("bytes=2-4", 10), (ByteRange{part, 2, 3}));
  EXPECT_EQ(select_range("bytes=2-400", 10), (ByteRange{part, 2, 8}));
  EXPECT_EQ(select_range("bytes=-3", 10), (ByteRange{part, 7, 3}));
  EXPECT_EQ(select_range("bytes=-30", 10), (ByteRange{part, 0, 10}));
  for (const char* header : {"bytes=10-", "bytes=-0"})
    EXPECT_EQ(select_range(header, 10).kind, unsatisfiable);
  EXPECT_EQ(select_range("bytes=0-", 0).kind, unsatisfiable);
  for (const char* header : {"", "bytes=-", "bytes=4-2", "bytes=0-1,4-5", "lines=1-2", "bytes=x-"}) {
    EXPECT_EQ(select_range(header, 10), (ByteRange{whole, 0, 10})) << header;
  }
}

}  // namespace
}  // namespace pulsegrid::server
