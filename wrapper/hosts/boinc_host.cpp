#include "wrapper/hosts/boinc_host.hpp"

#include <boinc/boinc_api.h>
#include <boinc/error_numbers.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/system_state.hpp"
#include "common/text.hpp"

namespace pulsegrid::wrapper {
namespace {

constexpr int postponement_s = 600;

/// A client that runs as a service may give us no home to write in, and every task would start cold.
void ensure_cache(const char* project_folder) {
  const bool has_cache = !variable("XDG_CACHE_HOME").empty() || ::access(variable("HOME").c_str(), W_OK) == 0;
  if (!has_cache && *project_folder != '\0') {
    ::setenv("XDG_CACHE_HOME", std::filesystem::absolute(project_folder).c_str(), 1);
  }
}

/// The stock client reads a reason into 256 bytes, and would take the rest for the line that asks for a
/// notice.
std::string shortened(const std::string& reason) {
  constexpr std::size_t max_bytes = 254;
  if (reason.size() <= max_bytes) return reason;
  std::size_t kept = max_bytes - 3;
  while (kept > 0 && (reason[kept] & 0xC0) == 0x80) --kept;  // Within a character of UTF-8.
  return reason.substr(0, kept) + "...";
}

}  // namespace

bool BoincHost::is_present() { return std::filesystem::exists(INIT_DATA_FILE); }

BoincHost::BoincHost() {
  // The API's 10 Hz alarm serves only direct_process_action, and would interrupt every wait.
  sigset_t alarm;
  ::sigemptyset(&alarm);
  ::sigaddset(&alarm, SIGALRM);
  ::pthread_sigmask(SIG_BLOCK, &alarm, nullptr);

  BOINC_OPTIONS options;
  boinc_options_defaults(options);
  options.direct_process_action = 0;  // It would stop or end us, and leave the app running.
  options.send_status_msgs = 0;       // They would omit the app's CPU time.
  if (const int error = boinc_init_options(&options); error != 0) {
    throw Error(ExitCode::failure, "cannot start the BOINC API: error {}", error);
  }
  std::signal(SIGPIPE, SIG_IGN);  // The API takes it for a crash.
  boinc_wu_cpu_time(earlier_cpu_time_s_);
}

SearchFlags BoincHost::adapt(SearchFlags flags) {
  APP_INIT_DATA task;
  boinc_get_init_data(task);
  if (flags.checkpoint.empty()) flags.checkpoint = "pulsegrid_checkpoint";
  flags.checkpoint_interval_s = std::clamp(task.checkpoint_period, flags.checkpoint_interval_s, 1e6);
  flags.threads = static_cast<unsigned>(std::clamp(std::lround(task.ncpus), 1L, 1024L));
  deadline_unix_s_ = task.computation_deadline;
  ensure_cache(task.project_dir);
  if (task.gpu_type[0] != '\0') {
    gpu_ = {task.gpu_type, task.gpu_opencl_dev_index, task.gpu_device_num};
  } else if (flags.backend == "auto") {
    flags.backend = "cpu";  // Any GPU here belongs to another task.
  }
  return flags;
}

std::optional<double> BoincHost::time_to_deadline_s() const {
  if (deadline_unix_s_ <= 0) return std::nullopt;
  return deadline_unix_s_ - static_cast<double>(std::time(nullptr));
}

void BoincHost::postpone(const Error& reason) {
  spdlog::error("{}; postponing the task for {} s", reason.what(), postponement_s);
  boinc_temporary_exit(postponement_s, shortened(printable(reason.what())).c_str(), true);
}

Request BoincHost::request() {
  BOINC_STATUS status;
  boinc_get_status(&status);
  if (status.abort_request != 0) return Request::abort;
  if (status.quit_request != 0 || status.no_heartbeat != 0) return Request::quit;
  return status.suspended != 0 ? Request::suspend : Request::run;
}

void BoincHost::report(const SearchStatus& status) {
  last_status_ = status;
  boinc_report_app_status_aux(earlier_cpu_time_s_ + status.cpu_time_s,
                              earlier_cpu_time_s_ + status.checkpoint_cpu_time_s, status.fraction_done,
                              status.app_pid, 0, 0);
}

// This stands in for boinc_finish, which sleeps 2 s to let a last status through. Taking back an unread
// status makes room for it at once, and the client reads the channel again after we exit.
int BoincHost::conclude(Outcome outcome) {
  std::array<char, MSG_CHANNEL_SIZE> unread;
  if (boinc_is_standalone() == 0) app_client_shm->shm->app_status.get_msg(unread.data());
  report(last_status_);
  if (outcome == Outcome::finished) write_file_atomically(BOINC_FINISH_CALLED_FILE, "0\n");
  return outcome == Outcome::aborted ? EXIT_ABORTED_BY_CLIENT : 0;
}

}  // namespace pulsegrid::wrapper
