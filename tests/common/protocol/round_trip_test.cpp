// Whatever is formatted parses back to itself, for seeded random messages full of markup.

#include <random>

#include "common/protocol/account.hpp"
#include "common/protocol/names.hpp"
#include "common/protocol/scheduler.hpp"
#include "common/protocol/upload.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::protocol {
namespace {

/// Braced lists run in order, so each seed gives one message on any compiler.
class Maker {
 public:
  explicit Maker(unsigned seed) : random_(seed) {}

  /// Parsing trims blanks, so these have none at their ends.
  std::string text() {
    constexpr std::array pieces{
        "<",         ">",    "&",        "&amp;",  "&#10;",     "\"",   "]]>",
        "\n",        "\r\n", "\x1b",     "\xff",   "é",         " ",    "%2",
        "+",         "=",    "<data>\n", "<name>", "</result>", "<!--", "<stderr_out>",
        "</message>"};
    std::string inner;
    for (auto count = random_() % 5; count > 0; --count) inner += pieces.at(random_() % pieces.size());
    return random_() % 8 == 0 ? "" : "a" + inner + "z";
  }
  std::string word() { return "w" + text(); }
  bool flag() { return random_() % 2 == 0; }
  int integer() { return static_cast<int>(random_() % 2001) - 1000; }
  std::uint32_t count() { return static_cast<std::uint32_t>(random_()); }
  std::uint64_t bytes() { return random_() >> 12; }
  double real() { return flag() ? 0 : std::ldexp(static_cast<double>(bytes()), integer() / 10); }

  template <typename T>
  std::vector<T> some(T (Maker::*make)()) {
    std::vector<T> items(random_() % 3);
    for (auto& item : items) item = (this->*make)();
    return items;
  }
  template <typename T>
  std::optional<T> maybe(const T& value) {
    return flag() ? std::optional(value) : std::nullopt;
  }

  WorkDemand demand() { return {real(), real(), real()}; }
  OpenclProperties opencl() {
    return {text(),  text(),  count(), text(), bytes(), bytes(),
            bytes(), count(), count(), text(), text(),  text()};
  }
  OpenclCpu opencl_cpu() { return {text(), opencl()}; }
  Coproc coproc() {
    const auto type = flag() ? word() : std::string(gpu_vendors.at(count() % gpu_vendors.size()).type);
    return {type, integer(), text(), bytes(), real(), demand(), maybe(opencl())};
  }
  HostInfo host() {
    return {text(),  text(),  integer(), text(), text(), real(),
            bytes(), bytes(), bytes(),   text(), text(), some(&Maker::opencl_cpu)};
  }
  FileInfo file() {
    return {text(), some(&Maker::word), some(&Maker::word), bytes(), bytes(), text(), text(), text(), flag(),
            flag()};
  }
  FileRef reference() { return {text(), text(), flag(), flag(), flag()}; }
  AppVersion version() {
    return {text(),
            integer(),
            text(),
            text(),
            text(),
            real(),
            real(),
            maybe(CoprocUse{text(), real()}),
            some(&Maker::reference)};
  }
  Report report() {
    return {text(),
            real(),
            real(),
            integer(),
            integer(),
            text(),
            integer(),
            text(),
            "\n " + text() + "\n",
            some(&Maker::file)};
  }
  HeldTask held() { return {text(), integer()}; }
  Message message() { return {text(), text()}; }
  App app() { return {text(), text()}; }
  WorkUnit work_unit() {
    return {text(), text(), text(), real(), real(), bytes(), bytes(), some(&Maker::reference)};
  }
  Task task() {
    return {text(), text(), count(), text(), integer(), text(), flag(), some(&Maker::reference)};
  }

  SchedulerRequest request() {
    return {text(),
            count(),
            count(),
            {integer(), integer(), integer()},
            text(),
            some(&Maker::word),
            demand(),
            text(),
            host(),
            maybe(DiskUsage{bytes(), bytes(), bytes()}),
            some(&Maker::coproc),
            some(&Maker::report),
            some(&Maker::version),
            maybe(some(&Maker::held))};
  }
  SchedulerReply reply() {
    const auto words = [this] { return some(&Maker::word); };
    return {integer(),
            text(),
            text(),
            text(),
            count(),
            real(),
            real(),
            flag(),
            flag(),
            some(&Maker::message),
            text(),
            words(),
            words(),
            words(),
            words(),
            words(),
            some(&Maker::app),
            some(&Maker::file),
            some(&Maker::version),
            some(&Maker::work_unit),
            some(&Maker::task)};
  }
  UploadRequest upload() {
    if (count() % 4 == 0) return {.name = word(), .is_size_query = true};
    return {word(), false, text(), bytes(), bytes(), text(), bytes(), text() + '\0' + text() + '\n'};
  }
  UploadReply upload_reply() { return {integer(), maybe(bytes()), text()}; }
  AccountRequest account_request() { return {text(), text(), text()}; }
  AccountReply account_reply() { return flag() ? AccountReply{word()} : AccountReply{"", -137, text()}; }
  ProjectConfig config() { return {text(), text(), integer(), some(&Maker::word)}; }

 private:
  std::mt19937_64 random_;
};

template <typename T>
void expect_round_trips(T (Maker::*make)(), std::string (*format)(const T&), T (*parse)(std::string_view)) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Maker maker(seed);
    const T message = (maker.*make)();
    const auto text = format(message);
    ASSERT_TRUE(parse(text) == message) << "seed " << seed << ":\n" << text;
  }
}

TEST(RoundTrip, SchedulerRequests) {
  expect_round_trips(&Maker::request, format_scheduler_request, parse_scheduler_request);
}

TEST(RoundTrip, SchedulerReplies) {
  expect_round_trips(&Maker::reply, format_scheduler_reply, parse_scheduler_reply);
}

TEST(RoundTrip, Uploads) {
  expect_round_trips(&Maker::upload, format_upload_request, parse_upload_request);
  expect_round_trips(&Maker::upload_reply, format_upload_reply, parse_upload_reply);
}

TEST(RoundTrip, AccountCalls) {
  expect_round_trips(&Maker::account_request, format_account_query, parse_account_query);
  expect_round_trips(&Maker::account_reply, format_account_reply, parse_account_reply);
  expect_round_trips(&Maker::config, format_project_config, parse_project_config);
}

TEST(RoundTrip, ATruncatedMessageIsNeverTakenForAWholeOne) {
  const auto text = format_scheduler_request(Maker(5).request());
  for (std::size_t length = 0; length + 1 < text.size(); ++length) {
    EXPECT_THROW(parse_scheduler_request(text.substr(0, length)), Error) << length;
  }
}

}  // namespace
}  // namespace pulsegrid::protocol
