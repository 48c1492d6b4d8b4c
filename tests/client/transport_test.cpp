#include <deque>

#include "client/daemon/event_loop.hpp"
#include "client/transfers/download.hpp"
#include "common/hash.hpp"
#include "tests/support/loopback_server.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::HasSubstr;

class CurlTransport : public ::testing::Test {
 protected:
  client::HttpReply get(const std::string& page) { return loop_.fetch({.url = server_.url() + page}); }

  std::string respond(const std::string& address, const std::string& body) const {
    const auto page = address.substr(address.rfind('/') + 1);
    if (page == "echo") return LoopbackServer::response(200, body);
    if (page == "moved") return LoopbackServer::response(302, "ignored", "Location: /echo\r\n");
    if (page == "circle") return LoopbackServer::response(302, "", "Location: /circle\r\n");
    if (page == "to-file") return LoopbackServer::response(302, "", "Location: file://" + secret_ + "\r\n");
    if (page == "part") return LoopbackServer::response(206, "dy", "Content-Range: bytes 2-3/4\r\n");
    if (page == "cut") return "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nshort";
    return LoopbackServer::response(std::stoi(page), "body");
  }

  ScratchFolder scratch_;
  std::string secret_ = scratch_.write("secret", "private");
  LoopbackServer server_{[this](const auto& address, const auto& body) { return respond(address, body); }};
  client::EventLoop loop_;
};

TEST_F(CurlTransport, CarriesSeveralLargeBinaryBodiesAtOnce) {
  std::map<char, std::string> echoes;
  for (const char fill : {'\0', 'a', '\xff'}) {
    loop_.transport().start({.url = server_.url() + "echo", .body = std::string(900'000, fill)},
                            [&echoes, fill](const client::HttpReply& reply) { echoes[fill] = reply.body; });
  }
  while (echoes.size() < 3) loop_.wait(std::chrono::minutes(1));
  for (const auto& [fill, echo] : echoes) EXPECT_TRUE(echo == std::string(900'000, fill));
}

TEST_F(CurlTransport, FollowsRedirectsOnlyWithinTheWeb) {
  EXPECT_EQ(loop_.fetch({.url = server_.url() + "moved", .body = "again"}).body, "again");
  EXPECT_THAT(get("circle").problem, HasSubstr("redirects"));
  for (const auto& reply : {get("to-file"), loop_.fetch({.url = "file://" + secret_})}) {
    EXPECT_TRUE(reply.is_permanent) << reply.problem;
    EXPECT_EQ(reply.body, "");
  }
}

TEST_F(CurlTransport, TellsPermanentProblemsFromPassingOnes) {
  EXPECT_EQ(get("404").problem, "HTTP status 404");
  EXPECT_TRUE(get("404").is_permanent);
  for (const char* page : {"503", "429", "cut"}) {
    const auto reply = get(page);
    EXPECT_NE(reply.problem, "") << page;
    EXPECT_FALSE(reply.is_permanent) << page;
  }
}

TEST_F(CurlTransport, AReplyCutAnywhereBeforeItsBodyEndsIsAPassingProblem) {
  for (const std::string whole :
       {"HTTP/1.1 200 OK\r\nServer: x\r\nContent-Length: 4\r\n\r\nbody",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nbody\r\n0\r\n\r\n",
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.0 200 OK\r\nServer: x\r\n\r\nbody"}) {
    const LoopbackServer cutter([&](const auto& /*address*/, const std::string& bytes) {
      return whole.substr(0, std::stoul(bytes));
    });
    const auto fetch_first = [&](std::size_t bytes) {
      return loop_.fetch({.url = cutter.url(), .body = std::to_string(bytes), .min_reply_bytes = 4});
    };
    for (std::size_t bytes = 0; bytes < whole.size(); ++bytes) {
      const auto reply = fetch_first(bytes);
      EXPECT_TRUE(!reply.problem.empty() || reply.body == "body") << whole.substr(0, bytes);
      EXPECT_FALSE(reply.is_permanent) << whole.substr(0, bytes);
    }
    EXPECT_EQ(fetch_first(whole.size()).body, "body");
  }
}

TEST_F(CurlTransport, AShortReplyThatStatesItsLengthIsWhole) {
  const auto reply = loop_.fetch({.url = server_.url() + "200", .min_reply_bytes = 5});
  EXPECT_EQ(std::pair(reply.body, reply.problem), std::pair(std::string("body"), std::string()));
}

TEST_F(CurlTransport, ADownloadCutInItsHeadersOrAtAnUnmarkedEndResumes) {
  std::deque<std::string> answers{"HTTP/1.1 200 OK\r\nContent-Le", "HTTP/1.0 200 OK\r\n\r\nbo",
                                  "HTTP/1.1 206 X\r\n", respond("/part", "")};
  const LoopbackServer cutter([&](const auto& /*address*/, const auto& /*body*/) {
    auto answer = answers.front();
    answers.pop_front();
    return answer;
  });
  const client::TaskFile file{.url = cutter.url(), .bytes = 4, .md5 = md5_hex("body")};
  for (const bool is_cut : {true, true, true, false}) {
    std::optional<client::HttpReply> reply;
    client::start_download(loop_.transport(), file, scratch_ / "input",
                           [&](const auto& end) { reply = end; });
    while (!reply) loop_.wait(std::chrono::minutes(1));
    EXPECT_EQ(reply->problem.empty(), !is_cut) << reply->problem;
    EXPECT_FALSE(reply->is_permanent) << reply->problem;
  }
  EXPECT_EQ(scratch_.read("input"), "body");
}

TEST_F(CurlTransport, PlacesBothAPartAndAWholeReplyToARange) {
  for (const auto& [page, expected] : {std::pair("part", "..dy"), std::pair("200", "body")}) {
    std::string file = "....";
    const auto sink = [&](std::uint64_t offset, std::string_view bytes) {
      file.replace(offset, bytes.size(), bytes);
      return true;
    };
    EXPECT_EQ(loop_.fetch({.url = server_.url() + page, .max_reply_bytes = 4, .first_byte = 2, .sink = sink})
                  .problem,
              "");
    EXPECT_EQ(file, expected);
  }
  EXPECT_EQ(get("part").problem, "HTTP status 206");
}

TEST_F(CurlTransport, StopsAtTheSizeLimit) {
  EXPECT_EQ(loop_.fetch({.url = server_.url() + "200", .max_reply_bytes = 4}).body, "body");
  EXPECT_EQ(loop_.fetch({.url = server_.url() + "200", .max_reply_bytes = 3}).problem,
            "the reply is longer than 3 bytes");
}

}  // namespace
}  // namespace pulsegrid::test
