#include "tests/packaging/stock_client.hpp"

#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace pulsegrid::test {
namespace {

namespace fs = std::filesystem;

const fs::path stock_programs = PULSEGRID_BUILD_DIR "/boinc-client/usr/bin";

/// Empty for a file that is not there, as a process's or a slot's soon may not be.
std::string text_of(const fs::path& path) {
  try {
    return read_file(path, 1 << 24);
  } catch (const Error&) {
    return {};
  }
}

bool write_setting(const char* path, const std::string& value) {
  const FileDescriptor file(::open(path, O_WRONLY | O_CLOEXEC));
  return file && write_all(file.get(), value);
}

bool enter_user_namespace() {
  const auto user = fmt::format("{0} {0} 1", ::getuid());
  const auto group = fmt::format("{0} {0} 1", ::getgid());
  return ::unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 && write_setting("/proc/self/setgroups", "deny") &&
         write_setting("/proc/self/uid_map", user) && write_setting("/proc/self/gid_map", group);
}

bool raise_loopback() {
  const FileDescriptor socket(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq loopback{.ifr_ifrn = {"lo"}};
  loopback.ifr_flags = IFF_UP;
  return ::ioctl(socket.get(), SIOCSIFFLAGS, &loopback) == 0;
}

}  // namespace

std::string StockClient::prepare() {
  if (!fs::exists(stock_programs / "boinc")) return "./run test has not unpacked the stock client";
  // An ordinary user may make a network only inside a user namespace.
  if ((::unshare(CLONE_NEWNET) == 0 || enter_user_namespace()) && raise_loopback()) return {};
  return errno_error(ExitCode::failure, "the stock client", "cannot make a network namespace for it").what();
}

StockClient::StockClient(std::map<std::string, std::string> environment)
    : environment_(std::move(environment)) {
  // At BOINC's usual idle priority, a task would wait for every other test.
  folder_.write("cc_config.xml", R"(<cc_config><options>
    <dont_contact_ref_site>1</dont_contact_ref_site><no_priority_change>1</no_priority_change>
    <ncpus>1</ncpus></options></cc_config>)");
  folder_.write("global_prefs_override.xml", R"(<global_preferences>
    <leave_apps_in_memory>1</leave_apps_in_memory><disk_min_free_gb>0</disk_min_free_gb>
    <disk_max_used_pct>100</disk_max_used_pct></global_preferences>)");
}

void StockClient::start() {
  const FileDescriptor log(
      ::open((folder_ / "log").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  process_ = std::make_unique<Process>(
      Command{.arguments = {stock_programs / "boinc", "--no_info_fetch", "--skip_cpu_benchmarks"},
              .folder = folder_.path(),
              .environment = environment_,
              .descriptors = {{STDOUT_FILENO, log.get()}, {STDERR_FILENO, log.get()}}});
  ASSERT_TRUE(eventually([&] { return run_boinccmd({"--get_cc_status"}).status.succeeded(); })) << logs();
}

void StockClient::stop() {
  process_->send_signal(SIGTERM);
  EXPECT_TRUE(process_->wait().succeeded());
}

CapturedRun StockClient::run_boinccmd(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {stock_programs / "boinccmd", "--host", "127.0.0.1"});
  return run_and_capture({.arguments = std::move(arguments), .folder = folder_.path()},
                         std::chrono::minutes(2));
}

std::string StockClient::ask(std::vector<std::string> arguments) const {
  const auto run = run_boinccmd(std::move(arguments));
  EXPECT_TRUE(run.status.succeeded()) << run.output << run.errors;
  return run.output;
}

void StockClient::tell(const std::vector<std::string>& arguments) const { std::ignore = ask(arguments); }

char StockClient::app_state() const {
  constexpr std::string_view name = " (pulsegrid-app__) ";
  const auto slots = fs::canonical(folder_.path()) / "slots";
  for (const auto& process : fs::directory_iterator("/proc")) {
    std::error_code gone;
    if (fs::read_symlink(process.path() / "cwd", gone).parent_path() != slots) continue;
    const auto status = text_of(process.path() / "stat");
    if (const auto found = status.find(name); found != std::string::npos) return status[found + name.size()];
  }
  return 0;
}

std::string StockClient::logs() const {
  auto text = text_of(folder_ / "log");
  std::error_code none_yet;
  for (const auto& slot : fs::directory_iterator(folder_ / "slots", none_yet)) {
    text += text_of(slot.path() / "stderr.txt");
  }
  return text;
}

bool StockClient::eventually_logs(std::string_view words) const {
  return eventually([&] { return logs().find(words) != std::string::npos; });
}

}  // namespace pulsegrid::test
