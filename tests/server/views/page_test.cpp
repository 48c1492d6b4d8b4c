#include "common/protocol/master_page.hpp"
#include "common/text.hpp"
#include "server-stub/views/views.hpp"
#include "tests/server/views/browser.hpp"
#include "tests/server/views/survey_fixture.hpp"

namespace pulsegrid {
namespace {

using testing::HasSubstr;
using testing::Not;

class Page : public SurveyFixture {
 protected:
  std::string get(std::string_view page) {
    return server::views::Pages(server::Project(scratch / "project")).answer(page, now).value().body;
  }

  /// Gives hosts 1 to 8 and their accounts the most credit, so that the page shows them.
  void promote() {
    change(
        "UPDATE hosts SET credit = 2e6 - id WHERE id <= 8; UPDATE accounts SET credit = 3e6 - id WHERE id <= "
        "8");
  }

  /// At each width and in each theme, nothing may stick out or come from elsewhere. With
  /// PULSEGRID_SCREENSHOTS set to a folder, a picture of each is kept there.
  void inspect(test::Browser& browser, std::string_view name) {
    browser.open("http://" + address + "/");
    browser.evaluate("document.querySelectorAll('details').forEach((d, i) => d.open = i < 2)");
    std::set<std::string> backgrounds;
    for (const int width : {1280, 820, 340}) {
      for (const bool is_dark : {false, true}) {
        browser.set_screen(width, is_dark);
        EXPECT_EQ(browser.evaluate("[document.documentElement, ...document.querySelectorAll('section')]"
                                   ".filter(e => e.scrollWidth > e.clientWidth).map(e => e.id)"),
                  nlohmann::json::array())
            << width;
        backgrounds.insert(
            browser.evaluate("getComputedStyle(document.body).backgroundColor").get<std::string>());
        if (const char* const folder = std::getenv("PULSEGRID_SCREENSHOTS")) {
          write_file_atomically(
              fmt::format("{}/{}-{}-{}.png", folder, name, width, is_dark ? "dark" : "light"),
              browser.screenshot());
        }
      }
    }
    EXPECT_EQ(backgrounds.size(), 2U);
    EXPECT_THAT(browser.complaints, testing::IsEmpty());
    EXPECT_THAT(browser.requested_urls, testing::Each(testing::StartsWith("http://" + address + "/")));
  }

  static std::string text_of(test::Browser& browser, std::string_view selector) {
    return browser.evaluate(fmt::format("document.querySelector('{}').innerText", selector));
  }
};

TEST_F(Page, InChromiumItShowsAnEmptyAndAFullProject) {
  if (test::find_chromium().empty()) GTEST_SKIP() << "chromium is not installed";
  test::Browser browser;
  start_server();
  inspect(browser, "empty");
  EXPECT_THAT(text_of(browser, "#batches"), HasSubstr("No work has been submitted"));
  EXPECT_THAT(text_of(browser, "#join"), HasSubstr("attach http://" + address + "/"));

  fill();
  start_server();
  inspect(browser, "full");
  EXPECT_THAT(text_of(browser, "#batches"), HasSubstr("120 of 340 work units done"));
  EXPECT_THAT(text_of(browser, "#batches"), HasSubstr(" min left"));
  EXPECT_THAT(text_of(browser, "#candidates tbody tr"), HasSubstr("173.6875"));
  EXPECT_THAT(text_of(browser, "#gpus"), HasSubstr("AMD Radeon RX 580/590 Series"));
  EXPECT_THAT(text_of(browser, "#failures"), HasSubstr("Device::enqueue() const at device.cpp:131"));
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('#candidates .dot.significant').length"), 2);
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('#throughput .bar.valid').length"), 41);
}

TEST_F(Page, InChromiumMarkupStaysText) {
  if (test::find_chromium().empty()) GTEST_SKIP() << "chromium is not installed";
  fill();
  promote();
  const std::string user = "<script>document.title=1</script>\"&amp;{{project}}";
  const std::string gpu = "</td><img src=x onerror=alert(1)>";
  const std::string function = "f<marquee></pre><script>alert(1)</script>";
  change(fmt::format(R"(UPDATE accounts SET name = '{0}' WHERE id = 1;
                        UPDATE accounts SET name = '{3}' WHERE id = 2;
                        UPDATE devices SET name = '{1}', driver_version = '{1}' WHERE host_id <= 2;
                        UPDATE tasks SET device_name = '{1}';
                        UPDATE failure_groups SET driver_version = id || '{1}', signature = '{2}';
                        UPDATE failures SET log = log || '  #2  libcard.so+0x10 {2}+0x1';
                        UPDATE series SET label = '{1}' WHERE id <= 20;
                        UPDATE batches SET name = '<marquee>' WHERE id = 1)",
                     user, gpu, function, std::string(200, 'W')));
  test::Browser browser;
  start_server();
  inspect(browser, "markup");
  EXPECT_THAT(text_of(browser, "#leaders"), HasSubstr(user));
  EXPECT_THAT(text_of(browser, "#hosts"), HasSubstr(gpu));
  EXPECT_THAT(text_of(browser, "#failures pre"), HasSubstr(function));
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('script, marquee, main img').length"), 0);
  EXPECT_EQ(browser.evaluate("document.title"), "Sky Survey");

  // Had escaping failed, the policy would still have kept a script from running.
  EXPECT_EQ(browser.evaluate("const s = document.createElement('script'); s.text = 'document.title = 2';"
                             "document.body.append(s); document.title"),
            "Sky Survey");
}

TEST_F(Page, ClientsFindOnlyTheTrueScheduler) {
  fill();
  promote();
  change("UPDATE accounts SET name = '<scheduler>elsewhere</scheduler>'");
  const auto page = get("");
  EXPECT_THAT(page, HasSubstr("elsewhere"));
  EXPECT_THAT(protocol::parse_master_page(page), testing::ElementsAre("http://127.0.0.1:0/scheduler"));
}

TEST_F(Page, NothingPrivateIsPublic) {
  fill();
  promote();
  change(R"(UPDATE accounts SET name = email WHERE id = 1;
            UPDATE accounts SET name = 'MACHINE3' WHERE id = 2;
            UPDATE accounts SET name = 'me at 192.0.2.7' WHERE id = 3;
            UPDATE accounts SET name = key_hash WHERE id = 4;
            UPDATE accounts SET name = 'rude' WHERE id = 5;
            INSERT INTO bans VALUES ('account', '5', 'for its name');
            UPDATE hosts SET last_refusal = 'private refusal';
            UPDATE devices SET name = '/home/ann/gpu', driver_version = '192.0.2.7' WHERE host_id <= 8;
            UPDATE tasks SET device_name = 'machine1.example.org', problem = '/home/ann/result';
            UPDATE failures SET log = 'machine1 192.0.2.7 ann@example.org' || char(10) || log ||
              '  #2  /home/ann/libx.so+0x1 f at /home/ann/f.cpp:1' || char(10) || '  home /home/ann')");
  const auto secret = server::Project(scratch / "project").secret;
  for (const auto& page : {get(""), get("metrics")}) {
    for (const std::string text :
         {"example.org", "machine", "MACHINE", "192.0.2", "/home", "ann/", "0000000000000000000001",
          "0000000000000000000004", "salt", "rude", "private refusal", secret.c_str()}) {
      EXPECT_THAT(page, Not(HasSubstr(text)));
    }
  }
  for (const char* text : {"Volunteer 1<", "Volunteer 4<", "User 6<", "#2  libx.so+0x1 f at f.cpp:1"}) {
    EXPECT_THAT(get(""), HasSubstr(text));
  }
}

TEST_F(Page, MetricsCountTheProject) {
  fill();
  change(
      R"(UPDATE batches SET name = 'a"b\c' WHERE id = 3; UPDATE devices SET type = 'odd"' WHERE type = 'intel_gpu')");
  const auto metrics = get("metrics");
  const auto lines = split_lines(metrics);
  EXPECT_THAT(
      lines, testing::IsSupersetOf({R"(pulsegrid_work_units{batch="galactic-plane",state="queued"} 220)",
                                    R"(pulsegrid_work_units{batch="a\"b\\c",state="queued"} 20)",
                                    R"(pulsegrid_batch_progress_ratio{batch="pilot"} 1)",
                                    R"(pulsegrid_batch_time_left_seconds{batch="galactic-plane"} 6600)",
                                    "pulsegrid_valid_tasks_total 154", "pulsegrid_failures_total 6",
                                    "# TYPE pulsegrid_failures_total counter", "pulsegrid_active_hosts 24"}));
  EXPECT_THAT(lines, testing::Each(
                         testing::MatchesRegex(R"(# (HELP|TYPE) .*|pulsegrid_[a-z_]+(\{.*\})? [0-9.e+]+)")));
  EXPECT_THAT(metrics, Not(HasSubstr("odd")));
}

}  // namespace
}  // namespace pulsegrid
