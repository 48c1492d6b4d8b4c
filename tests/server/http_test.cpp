#include "common/protocol/master_page.hpp"
#include "server-stub/http/admission.hpp"
#include "tests/server/http_fixture.hpp"
#include "tests/support/no_writes.hpp"

namespace pulsegrid::server {
namespace {

using Http = HttpTest;
using load::Wire;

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
  std::string text;
  for (int line = 0; line < 30'000; ++line) text += fmt::format("{}\n", line);
  const auto path = "/lab/download/" + store_contents(project, text, ".bank").name;

  EXPECT_TRUE(body_of(exchange("GET " + path)) == text);
  const auto rest = exchange("GET " + path, "Range: bytes=70000-\r\n");
  EXPECT_THAT(rest, StartsWith("HTTP/1.1 206"));
  EXPECT_THAT(rest,
              HasSubstr(fmt::format("Content-Range: bytes 70000-{}/{}\r\n", text.size() - 1, text.size())));
  EXPECT_TRUE(body_of(rest) == text.substr(70000));
  EXPECT_THAT(exchange("GET " + path, "Range: bytes=9999999-\r\n"), StartsWith("HTTP/1.1 416"));
  EXPECT_EQ(body_of(exchange("HEAD " + path)), "");
}

TEST_F(Http, AConnectionIsKeptAliveAndToldToContinue) {
  start();
  const Wire socket(server->port());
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

TEST_F(Http, TheLimitOnAHeaderCountsAllItsLines) {
  // Each piece fills one of Beast's own reads. The first includes the 49 bytes that `exchange` adds.
  const auto answer = [&](int pieces) {
    std::string fields;
    for (int i = 1; i < pieces; ++i) fields += fmt::format("{:x<510}\r\n", "X: ");
    return exchange(fmt::format("{:x<463}", "GET /lab/health?"), fields);
  };
  EXPECT_THAT(answer(15), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(answer(16), StartsWith("HTTP/1.1 431")) << "8 KiB, and the blank line";
  EXPECT_THAT(answer(64), StartsWith("HTTP/1.1 431"));
}

TEST_F(Http, ABodyMustStateItsLength) {
  start();
  const Wire socket(server->port());
  socket.send("POST /lab/scheduler HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n");
  EXPECT_THAT(socket.receive(), StartsWith("HTTP/1.1 411"));
}

TEST_F(Http, AStalledRequestHoldsUpNoOther) {
  start();
  const Wire stalled(server->port());
  stalled.send("GET /lab/ HT");
  EXPECT_THAT(exchange("GET /lab/"), StartsWith("HTTP/1.1 200"));
  stalled.send("TP/1.0\r\n\r\n");
  EXPECT_THAT(stalled.receive(), StartsWith("HTTP/1.1 200"));
}

TEST_F(Http, AnIdleConnectionIsClosed) {
  start({.idle_timeout = std::chrono::milliseconds(50)});
  EXPECT_EQ(Wire(server->port()).receive(), "");
}

TEST_F(Http, NothingIsAcknowledgedThatCouldNotBeStored) {
  queue(1);
  auto ann = join("ann");
  const auto request = protocol::format_upload_request(upload_of(ann, fetch(ann), result()));
  project.database.run(
      "CREATE TRIGGER full BEFORE INSERT ON outputs BEGIN SELECT raise(ABORT, 'disk full'); END");
  EXPECT_THAT(exchange("POST /lab/file_upload_handler", "", request), StartsWith("HTTP/1.1 503"));
  project.database.run("DROP TRIGGER full");
  EXPECT_THAT(exchange("POST /lab/file_upload_handler", "", request), HasSubstr("<status>0</status>"));
}

TEST_F(Http, TheServerIsHealthyOnlyWhileItCanStore) {
  const auto version = database.value<int>("PRAGMA user_version");
  EXPECT_EQ(body_of(exchange("GET /lab/health")), "ok\n");
  EXPECT_THAT(exchange("GET /lab/health"), HasSubstr("Cache-Control: no-cache\r\n"));
  const auto on_full_disk = [this] {
    const test::NoWrites full_disk;
    return exchange("GET /lab/health");
  };
  EXPECT_THAT(on_full_disk(), StartsWith("HTTP/1.1 503"));
  EXPECT_EQ(body_of(exchange("GET /lab/health")), "ok\n");
  EXPECT_EQ(database.value<int>("PRAGMA user_version"), version);
}

TEST_F(Http, ACallThatFailsHarmsNoneThatShareItsCommit) {
  std::vector<unsigned> statuses;
  std::vector<Call> calls;
  for (const char* name : {"a", "fails", "c"}) {
    const auto answer = [this, name] {
      database.run("INSERT INTO bans VALUES ('driver', ?, '')", name);
      if (std::string_view(name) == "fails") throw Error(ExitCode::failure, "on purpose");
      return HttpResponse();
    };
    calls.push_back({answer, [&](const HttpResponse& response) { statuses.push_back(response.status); }});
  }
  commit_together(database, calls);
  EXPECT_THAT(statuses, ElementsAre(200, 503, 200));
  EXPECT_EQ(ask("SELECT subject FROM bans"), "a, c");
  EXPECT_EQ(served.database.value<int>("PRAGMA synchronous"), 2) << "each commit is synced";
}

TEST_F(Http, CallsWaitForALockedDatabaseOnlyOnce) {
  database.run("PRAGMA busy_timeout = 0");
  auto admin = served.database.begin_writing();
  std::vector<unsigned> statuses;
  const Call one{[] { return HttpResponse(); },
                 [&](const HttpResponse& response) {
                   if (statuses.empty()) admin.commit();  // A second try would succeed.
                   statuses.push_back(response.status);
                 }};
  const std::vector<Call> calls(3, one);
  commit_together(database, calls);
  EXPECT_THAT(statuses, ElementsAre(503, 503, 503));
}

TEST_F(Http, AFailureOnTheNetworksThreadCostsOnlyItsRequest) {
  const auto network = std::this_thread::get_id();
  Service failing(served, default_account_calls_per_hour, [network, time = now] {
    if (std::this_thread::get_id() == network) throw std::bad_alloc();
    return time;
  });
  unsigned status = 0;
  failing.handle({.path = "/lab/lookup_account.php"},
                 [&](const HttpResponse& response) { status = response.status; });
  EXPECT_EQ(status, 503U);
}

TEST_F(Http, MessagesAreLimitedInDepthAndSize) {
  const auto answer = [&](std::string_view opening, int count, std::string_view closing,
                          bool is_log = false) {
    std::string inner;
    for (int i = 0; i < count; ++i) inner += opening;
    for (int i = 0; i < count; ++i) inner += closing;
    if (is_log) inner = "<result><stderr_out>" + inner + "</stderr_out></result>";
    return exchange("POST /lab/scheduler", "", "<scheduler_request>" + inner + "</scheduler_request>");
  };
  EXPECT_THAT(answer("<a>", max_xml_depth - 1, "</a>"), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(answer("<a>", max_xml_depth, "</a>"), EndsWith("nested 32 deep\n"));
  EXPECT_THAT(answer("<a b=''/>", max_xml_items / 2, ""), EndsWith("200000 tags and attributes\n"));
  EXPECT_THAT(answer("<a>", 1000, "", true), StartsWith("HTTP/1.1 200"));
}

TEST_F(Http, AnUploadHasNoLogThatEscapesTheLimits) {
  std::string message = "<data_server_request><stderr_out>";
  for (int i = 0; i < max_xml_depth; ++i) message += "<a>";
  EXPECT_THAT(exchange("POST /lab/file_upload_handler", "", message + "</stderr_out>"),
              EndsWith("nested 32 deep\n"));
}

TEST_F(Http, AnAddressHasFewTriesAtPasswordsEvenBehindAProxy) {
  start({}, 2);
  const auto look_up = [&](const std::string& forwarded) {
    return exchange("GET /lab/lookup_account.php?email_addr=a", "X-Forwarded-For: " + forwarded + "\r\n");
  };
  for (const char* address : {"2001:db8::1", "192.0.2.1, 2001:db8::2", "192.0.2.1"}) {
    EXPECT_THAT(look_up(address), HasSubstr("No account has"));
  }
  EXPECT_THAT(look_up("2001:db8::3"), HasSubstr("may sign up or log in 2 times an hour"));
}

TEST_F(Http, ConnectionsBeyondTheLimitAreRefusedAtOnce) {
  start({.max_connections = 1});
  const Wire first(server->port());
  EXPECT_THAT(Wire(server->port()).receive(), HasSubstr("too many connections"));
  EXPECT_THAT(first.exchange("GET /lab/get_project_config.php"), HasSubstr("Test"));
}

TEST(Admissions, OneAddressOrAFewLargeBodiesCannotShutOthersOut) {
  Admission admission({.max_large_bodies_bytes = mebibyte, .max_connections_per_address = 1});
  auto first = admission.admit_connection("a");
  auto large = admission.admit_body(mebibyte);
  EXPECT_FALSE(admission.admit_connection("a") || admission.admit_body(mebibyte));
  EXPECT_TRUE(admission.admit_connection("b") && admission.admit_body(10'000));
  first = large = nullptr;
  EXPECT_TRUE(admission.admit_connection("a") && admission.admit_body(mebibyte));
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
