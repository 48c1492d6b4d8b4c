#include <fcntl.h>
#include <sys/stat.h>

#include "client/limits/duty_cycle.hpp"
#include "tests/client/daemon_fixture.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::HasSubstr;

class Limit : public DaemonFixture {
 protected:
  void SetUp() override {
    set_wrapper("obey");
    project_.replies = {project_.work({"a"})};
  }

  /// `impose` must stop the running task for this reason and end the fetching, and `lift` start it again.
  nlohmann::json held_by(const char* code, const std::function<void()>& impose,
                         const std::function<void()>& lift) {
    run_until_running(1);
    impose();
    auto reason = idle_for(code);
    EXPECT_EQ(note("control"), "<quit/>");
    const auto calls = project_.requests.size();
    run_for(30);
    EXPECT_EQ(project_.requests.size(), calls);
    lift();
    run_until([this] { return wrapper_runs() == 2; });
    EXPECT_EQ(reason.at("source"), "client");
    return reason;
  }

  void type_at_terminal() {
    const std::array<timespec, 2> times{{{.tv_sec = ++keys_typed_}, {.tv_nsec = UTIME_OMIT}}};
    ASSERT_EQ(::utimensat(AT_FDCWD, (notes_ / "root/dev/pts/0").c_str(), times.data(), 0), 0);
  }

  std::time_t keys_typed_ = 0;
};

TEST_F(Limit, APause) {
  held_by(
      "paused", [this] { write_file_atomically(folder_.pause_file(), ""); },
      [this] { std::filesystem::remove(folder_.pause_file()); });
}

TEST_F(Limit, ZeroPercent) {
  held_by(
      "turned_off", [this] { set_settings("cpu.percent = 0"); }, [this] { set_settings(""); });
}

TEST_F(Limit, ABatteryButNotAMouses) {
  set_system_file("sys/class/power_supply/mouse/scope", "Device");
  set_system_file("sys/class/power_supply/mouse/status", "Discharging");
  held_by(
      "battery", [this] { set_system_file("sys/class/power_supply/BAT0/status", "Discharging"); },
      [this] { set_settings("pause_on_battery = false"); });
}

TEST_F(Limit, HoursAcrossMidnight) {
  std::tm noon{.tm_hour = 12, .tm_mday = 15, .tm_year = 127, .tm_isdst = -1};
  boot_unix_s_ = static_cast<double>(std::mktime(&noon)) - now_s_;
  const auto reason = held_by(
      "hours", [this] { set_settings("hours = '22:00-07:30'"); }, [this] { boot_unix_s_ += 13 * 3600; });
  EXPECT_EQ(reason.at("needed"), "22:00-07:30");
  EXPECT_EQ(reason.at("actual"), "12:00");
  EXPECT_NEAR(reason.at("next_try_in_s"), 10 * 3600, 5);
}

TEST_F(Limit, AFullDisk) {
  const auto reason = held_by(
      "disk_full", [this] { disk_.available = 40 << 20; }, [this] { disk_.available = 200 << 20; });
  EXPECT_EQ(reason.at("text"), "free space in " + folder_.root().string() + " is 60 MiB short");
}

TEST_F(Limit, TypingStopsTheWorkUntilThreeMinutesLater) {
  set_settings("cpu.percent_in_use = 0");
  set_system_file("dev/pts/0", "");
  const auto reason = held_by(
      "in_use", [this] { type_at_terminal(); }, [] {});
  EXPECT_EQ(reason.at("needed"), "180 s without input");
  EXPECT_NEAR(now_s_, 1180, 5);
  EXPECT_THAT(status(), HasSubstr("percent_in_use sees only terminals"));
}

TEST_F(Limit, AMouseLowersThePercentage) {
  set_settings("cpu = {percent = 80, percent_in_use = 20}");
  set_system_file("dev/input/by-path/usb-event-mouse", "an event");
  run_until_running(1);
  EXPECT_EQ(device("CPU").at("percent"), 20);
  now_s_ += 200;
  EXPECT_EQ(device("CPU").at("percent"), 80);
}

TEST_F(Limit, HeatStopsTheWorkUntilItIsFiveDegreesCooler) {
  set_settings("cpu.max_temperature_c = 80");
  set_system_file("sys/class/hwmon/hwmon0/name", "coretemp");
  const auto set_temperature = [this](const char* milli_c) {
    set_system_file("sys/class/hwmon/hwmon0/temp2_input", milli_c);
    now_s_ += 1;
  };
  const auto cool = [&] {
    set_temperature("76000");
    run_for(10);
    EXPECT_EQ(wrapper_runs(), 1);
    set_temperature("75000");
  };
  const auto reason = held_by(
      "too_hot", [&] { set_temperature("81000"); }, cool);
  EXPECT_EQ(reason.at("needed"), "75 C");
  EXPECT_EQ(reason.at("actual"), "81 C");
}

TEST_F(Limit, NvidiasTemperatureComesFromNvml) {
  set_settings("gpu.max_temperature_c = 80");
  project_.replies.clear();
  auto gpus = two_gpus();
  gpus.devices[0].pci_address = "0000:0a:00.0";
  gpus.devices[1].pci_address = "0000:0b:00.0";
  restart(gpus);
  run_until_idle();
  EXPECT_THAT(status(), HasSubstr("no effect on NVIDIA-0"));
  set_system_file("usr/bin/env", "");
  write_script(notes_, "root/usr/bin/env", "echo '00000000:0A:00.0, 91'; echo '00000000:0B:00.0, 60'");
  now_s_ += 60;
  EXPECT_TRUE(eventually([this] { return device("NVIDIA-0").at("temperature_c") == 91; }));
  EXPECT_EQ(device("NVIDIA-0").at("idle").at(0).at("code"), "too_hot");
  EXPECT_EQ(device("NVIDIA-1").at("temperature_c"), 60);
}

TEST_F(Limit, APercentageSuspendsAndResumes) {
  set_settings("cpu.percent = 25");
  run_until_running(1);
  now_s_ = 1002.6;
  run_until([this] { return note("control") == "<suspend/>"; });
  EXPECT_NEAR(life_->daemon.step().count(), 1, 1e-6);
  now_s_ = 1004.1;
  run_until([this] { return note("control") == "<suspend/><resume/>"; });
  EXPECT_NEAR(life_->daemon.step().count(), 0.4, 1e-6);
}

TEST_F(Limit, NoTaskStartsInARest) {
  set_settings("cpu.percent = 50");
  now_s_ += 1;
  EXPECT_EQ(idle_for("percent").at("next_try_in_s"), 1);
  EXPECT_EQ(wrapper_runs(), 0);
  now_s_ += 1;
  EXPECT_EQ(device("CPU").at("idle").at(0).at("code"), "starting");
}

TEST_F(Limit, AGpuTaskThatIgnoresAPauseIsKilledWithinTwoSeconds) {
  set_wrapper("exec sleep 600");
  project_.replies = {project_.work({"a"}, "opencl_nvidia")};
  restart(two_gpus());
  run_until_running(1);
  write_file_atomically(folder_.pause_file(), "");
  life_->daemon.step();
  now_s_ += 1.8;
  run_until_running(0);
  EXPECT_EQ(count(client::TaskState::ready), 1);
}

TEST_F(Limit, EachCardHasItsOwn) {
  set_settings("[gpu]\npercent = 0\n[card.NVIDIA-1]\npercent = 100\n[card.ATI-0]");
  project_.replies = {project_.work({"a", "b"}, "opencl_nvidia")};
  restart(two_gpus());
  run_until_running(1);
  EXPECT_EQ(device("NVIDIA-0").at("idle").at(0).at("code"), "turned_off");
  EXPECT_EQ(device("NVIDIA-1").at("task").at("name"), "a");
  EXPECT_EQ(project_.requests.at(0).coprocs.at(0).demand.idle_instances, 2);
  EXPECT_THAT(status(), HasSubstr("a card \"ATI-0\", and there is none"));
}

TEST_F(Limit, Threads) {
  set_settings("cpu.threads = 1");
  set_wrapper("grep ncpus init_data.xml >&2; finish");
  EXPECT_THAT(report_after(project_.work({"a"})).stderr_out, HasSubstr("<ncpus>1<"));
}

TEST_F(Limit, TheDiskCapHoldsBackADownloadAndIsToldToTheServer) {
  set_settings("max_disk_mib = 1");
  project_.files["s.binary"].resize(3 << 20);
  project_.replies = {project_.work({"a"})};
  EXPECT_EQ(idle_for("disk_cap").at("text"), "a waits: max_disk_mib is 2 MiB short");
  EXPECT_EQ(project_.requests.at(0).host.disk_free_bytes, 1U << 20);
  set_settings("");
  run_until_running(1);
}

TEST_F(Limit, AMistakeLeavesTheOldSettingsInForce) {
  set_settings("cpu.percent = 0");
  idle_for("turned_off");
  set_settings("[cpu]\npercent = 50\npercnt = 1");
  EXPECT_THAT(status(), HasSubstr("settings.toml:3: there is no setting \"percnt\""));
  EXPECT_EQ(device("CPU").at("percent"), 0);
  set_settings("cpu.percent = 0");
  EXPECT_TRUE(ask("status").at("settings_problem").is_null());
}

TEST(Settings, EachMistakeNamesItsLine) {
  for (const char* line :
       {"gpu.percent = 101", "gpu.percent = -1", "gpu.percent = 0.5", "gpu = 1", "card.x = 1",
        "card.x.threads = 1", "pause_on_battery = 1", "hours = 8", "hours = '8:00'", "hours = '08:00-25:00'",
        "hours = '08:00-08:00'", "hours = '08:00-09:00x'", "[gpus]", "[gpu", "= 3"}) {
    EXPECT_THAT(error_message(ExitCode::bad_input,
                              [&] { client::parse_settings(std::string("#\r\n\n") + line, "f"); }),
                ::testing::StartsWith("f:3: "))
        << line;
  }
}

TEST(Settings, TheTemplateShowsTheDefaults) {
  std::string text(client::settings_template);
  for (std::size_t at = 0; (at = text.find("\n#", at)) != std::string::npos; ++at) {
    if (text[at + 2] != ' ') text.erase(at + 1, 1);
  }
  auto shown = client::parse_settings(text, "template");
  EXPECT_EQ(shown.cards.erase("NVIDIA-1"), 1U);
  EXPECT_TRUE(shown == client::Settings{});
}

TEST(DutyCycle, WorksItsPercentageOfTheTime) {
  for (const int percent : {1, 10, 50, 75, 99, 100}) {
    int working = 0;
    for (int tick = 0; tick < 100'000; ++tick)
      working += client::DutyCycle(percent, tick * 0.01 + 0.005).is_working ? 1 : 0;
    EXPECT_NEAR(working / 1000.0, percent, 0.1);
  }
}

}  // namespace
}  // namespace pulsegrid::test
