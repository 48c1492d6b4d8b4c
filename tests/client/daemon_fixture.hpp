#pragma once

#include <nlohmann/json.hpp>

#include "client/commands/attach.hpp"
#include "client/commands/status_text.hpp"
#include "client/daemon/daemon.hpp"
#include "tests/client/fake_project.hpp"
#include "tests/wrapper/fake_programs.hpp"

namespace pulsegrid::test {

/// Carries requests to FakeProjects when told to.
class FakeTransport : public client::Transport {
 public:
  void start(client::HttpRequest request, Handler on_reply) override {
    pending_.emplace_back(std::move(request), std::move(on_reply));
  }

  /// False if there was nothing to deliver. A reply with both a body and a problem was cut short.
  bool deliver(FakeProject& first, FakeProject& second) {
    const auto batch = std::exchange(pending_, {});
    for (const auto& [request, on_reply] : batch) {
      auto& project = request.url.starts_with(first.url) ? first : second;
      auto reply = project.answer(request.url, request.body.value_or(""));
      if (request.sink) {
        first_bytes.push_back(request.first_byte);
        const auto body = std::exchange(reply.body, {});
        if (body.size() > request.first_byte)
          request.sink(request.first_byte, body.substr(request.first_byte));
      }
      on_reply(reply);
    }
    return !batch.empty();
  }

  std::vector<std::uint64_t> first_bytes;  ///< Of each download.

 private:
  std::vector<std::pair<client::HttpRequest, Handler>> pending_;
};

/// A daemon with a scripted wrapper, a fake network, disk and /sys, and a clock that skips every wait.
class DaemonFixture : public ::testing::Test {
 protected:
  /// One life of the client. Destroying it is as sudden as SIGKILL.
  struct Life {
    explicit Life(DaemonFixture& test)
        : store(test.folder_.database()),
          context{{transport, test.notes_ / "wrapper", [&test] { return test.now_s_; },
                   [&test] { return test.now_s_ + test.boot_unix_s_; },
                   [&test](const auto& /*path*/) { return test.disk_; }, test.notes_ / "root"},
                  test.folder_,
                  store},
          daemon(context) {}

    client::Store store;
    FakeTransport transport;
    client::Context context;
    client::Daemon daemon;
  };

  DaemonFixture() {
    join(project_);
    set_wrapper("finish");
    set_devices({});
  }

  void join(FakeProject& project, int share = 0) {
    client::attach(folder_, {.url = project.url, .share = share},
                   [&](const client::HttpRequest& request) { return project.answer(request.url, ""); });
  }

  /// The script can use $run, its number from 1; $notes, a folder; `target LINK`; `finish`, which joins the
  /// inputs into the result; `obey`, which notes control messages until one ends it; and `progress FRACTION`.
  void set_wrapper(const std::string& body) {
    write_script(notes_, "wrapper", R"sh(notes=$(dirname "$0")
      [ "$1" = doctor ] && exec cat "$notes/devices"
      echo "$@" >> "$notes/calls"
      run=$(wc -l < "$notes/calls")
      target() { sed 's/<[^>]*>//g' "$1"; }
      finish() { cat "$(target series.binary)" "$(target bank)" > "$(target result)"; echo 0 > boinc_finish_called; }
      poke() { printf "$2" | dd of=boinc_mmap_file bs=1 seek="$1" conv=notrunc status=none; }
      progress() { poke 5121 "<fraction_done>$1</fraction_done>\0"; poke 5120 '\1'; }
      await() { until [ -e "$notes/$1" ]; do sleep 0.01; done; }
      obey() {
        while :; do
          while [ "$(head -c 1 boinc_mmap_file | tr '\1\0' 10)" = 0 ]; do sleep 0.01; done
          message=$(head -c 20 boinc_mmap_file | tr '\0\1' '\n\n' | sed -n 2p)
          poke 0 '\0'
          printf %s "$message" >> "$notes/control"
          case $message in *quit*|*abort*) exit;; esac
        done
      }
      )sh" + body);
  }

  void set_devices(const DeviceList& devices) {
    write_file_atomically(notes_ / "devices", nlohmann::json(devices).dump());
  }
  void set_settings(const std::string& text) { write_file_atomically(folder_.settings_file(), text); }
  void set_system_file(const std::string& path, const std::string& text) {
    std::filesystem::create_directories((notes_.path() / "root" / path).parent_path());
    notes_.write("root/" + path, text + "\n");
  }
  static DeviceList two_gpus() { return {{fake_gpu(0, "NVIDIA", "CUDA"), fake_gpu(1, "NVIDIA", "CUDA")}}; }

  void restart(const DeviceList& devices = {}) {
    life_.reset();
    set_devices(devices);
    life_ = std::make_unique<Life>(*this);
  }

  /// The clock stands still while a child runs.
  void run_until(const std::function<bool()>& done) {
    if (!life_) restart();
    ASSERT_TRUE(eventually([&] {
      for (int steps = 0; steps < 100 && !done(); ++steps) {
        const auto wait = life_->daemon.step();
        if (done() || life_->transport.deliver(project_, other_project_)) continue;
        if (count(client::TaskState::running) > 0 || life_->daemon.is_probing()) break;
        now_s_ += wait.count();
      }
      return done();
    })) << status();
  }

  void run_until_idle() {
    run_until([this] { return life_->daemon.is_idle(); });
  }
  void run_until_running(int tasks) {
    run_until([&] { return count(client::TaskState::running) == tasks; });
  }
  void run_for(double time_s) {
    run_until([this, end_s = now_s_ + time_s] { return now_s_ >= end_s; });
  }

  /// Runs until a processor is idle with this code, and returns the reason.
  nlohmann::json idle_for(const std::string& code, const std::string& id = "CPU") {
    nlohmann::json reason;
    run_until([&] {
      const auto found = device(id);
      if (found.is_null() || found.at("idle").empty()) return false;
      reason = found.at("idle").at(0);
      return reason.at("code") == code;
    });
    return reason;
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

  nlohmann::json ask(const char* command) { return life_->daemon.answer({{"command", command}}); }
  std::string status() { return client::status_text(ask("status")); }
  nlohmann::json device(const std::string& id) {
    const auto all = ask("status");
    for (const auto& one : all.at("devices")) {
      if (one.at("id") == id) return one;
    }
    return nullptr;
  }
  [[nodiscard]] std::string note(const char* name) const {
    return std::filesystem::exists(notes_ / name) ? notes_.read(name) : "";
  }
  [[nodiscard]] long wrapper_runs() const { return std::ranges::count(note("calls"), '\n'); }
  [[nodiscard]] bool holds_no_files() const {
    return std::filesystem::is_empty(folder_.slots()) && std::filesystem::is_empty(folder_.project_folder(1));
  }

  ScratchFolder notes_;
  client::DataFolder folder_{notes_ / "data & more"};
  FakeProject project_;
  FakeProject other_project_;
  double now_s_ = 1000;
  double boot_unix_s_ = 1'800'000'000;
  std::filesystem::space_info disk_{.capacity = 1ULL << 40, .available = 1ULL << 39};
  std::unique_ptr<Life> life_;
};

}  // namespace pulsegrid::test
