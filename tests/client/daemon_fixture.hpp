#pragma once

#include "client/attach.hpp"
#include "client/daemon.hpp"
#include "client/status.hpp"
#include "tests/client/fake_project.hpp"
#include "tests/wrapper/fake_programs.hpp"

namespace pulsegrid::test {

/// Carries requests to a FakeProject when told to.
class FakeTransport : public client::Transport {
 public:
  void start(client::HttpRequest request, Handler on_reply) override {
    pending_.emplace_back(std::move(request), std::move(on_reply));
  }

  /// False if there was nothing to deliver.
  bool deliver(FakeProject& project) {
    const auto batch = std::exchange(pending_, {});
    for (const auto& [request, on_reply] : batch) {
      auto reply = project.answer(request.url, request.body.value_or(""));
      if (request.sink) request.sink(std::exchange(reply.body, {}));
      on_reply(reply);
    }
    return !batch.empty();
  }

 private:
  std::vector<std::pair<client::HttpRequest, Handler>> pending_;
};

/// A daemon with a scripted wrapper, a fake network, and a clock that skips every wait.
class DaemonFixture : public ::testing::Test {
 protected:
  /// One life of the client. Destroying it is as sudden as SIGKILL.
  struct Life {
    Life(DaemonFixture& test, const DeviceList& devices)
        : store(test.folder_.database()),
          context{test.folder_,
                  store,
                  transport,
                  [&test] { return test.now_unix_s_; },
                  test.notes_ / "wrapper",
                  client::describe_machine(devices)},
          daemon(context) {}

    client::Store store;
    FakeTransport transport;
    client::Context context;
    client::Daemon daemon;
  };

  DaemonFixture() {
    client::attach(folder_, {.url = project_.url},
                   [this](const client::HttpRequest& request) { return project_.answer(request.url, ""); });
    set_wrapper("finish");
  }

  /// The script can use $run, its number from 1; $notes, a folder; `target LINK`; and `finish`, which joins
  /// the inputs into the result.
  void set_wrapper(const std::string& body) {
    write_script(notes_, "wrapper", R"sh(notes=$(dirname "$0")
      echo "$@" >> "$notes/calls"
      run=$(wc -l < "$notes/calls")
      target() { sed 's/<[^>]*>//g' "$1"; }
      finish() { cat "$(target series.binary)" "$(target bank)" > "$(target result)"; echo 0 > boinc_finish_called; }
      )sh" + body);
  }

  void restart(const DeviceList& devices = {}) {
    life_.reset();
    life_ = std::make_unique<Life>(*this, devices);
  }

  void run_until(const std::function<bool()>& done) {
    if (!life_) restart();
    ASSERT_TRUE(eventually([&] {
      if (done()) return true;
      const auto wait = life_->daemon.step();
      if (!life_->transport.deliver(project_) && count(client::TaskState::running) == 0 && !done())
        now_unix_s_ += wait.count();
      return done();
    })) << status();
  }

  void run_until_idle() {
    run_until([this] { return life_->daemon.is_idle(); });
  }

  [[nodiscard]] int count(client::TaskState state) const {
    return static_cast<int>(std::ranges::count_if(
        life_->store.tasks(), [&](const auto& entry) { return entry.second.state == state; }));
  }

  /// Runs one task to its end, and returns the one report of it.
  protocol::Report report_after(const protocol::SchedulerReply& work) {
    project_.requests.clear();
    project_.replies = {work};
    run_until([this] { return !project_.reports().empty() && life_->daemon.is_idle(); });
    EXPECT_EQ(project_.reports().size(), 1U);
    return project_.reports().at(0);
  }

  [[nodiscard]] std::string status() const { return client::status_text(folder_, now_unix_s_); }
  [[nodiscard]] long wrapper_runs() const {
    return std::filesystem::exists(notes_ / "calls") ? std::ranges::count(notes_.read("calls"), '\n') : 0;
  }
  [[nodiscard]] bool holds_no_files() const {
    return std::filesystem::is_empty(folder_.slots()) && std::filesystem::is_empty(folder_.project_folder(1));
  }

  ScratchFolder notes_;
  client::DataFolder folder_{notes_ / "data & more"};
  FakeProject project_;
  double now_unix_s_ = 1'800'000'000;
  std::unique_ptr<Life> life_;
};

}  // namespace pulsegrid::test
