#include "common/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <ctime>
#include <thread>

#include "common/error.hpp"

namespace pulsegrid {
namespace {

constexpr double time_to_die_s = 5;

std::vector<std::string> merged_environment(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const auto& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// A copy of a descriptor that no `dup2` to a small number can overwrite.
FileDescriptor out_of_the_way(int descriptor) {
  return FileDescriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, 64));
}

/// Runs between fork and exec, so it may not allocate. posix_spawn cannot set the parent-death signal.
bool prepare_child(pid_t parent, const Command& command, const std::map<int, FileDescriptor>& descriptors) {
  if (::setpgid(0, 0) != 0 || ::prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || ::getppid() != parent) return false;
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  std::signal(SIGTTOU, SIG_IGN);  // Its own group is in the terminal's background, yet must be able to log.
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  ::close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  for (const auto& [target, source] : descriptors) {
    if (::dup2(source.get(), target) < 0) return false;
  }
  if (command.niceness != 0)
    ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + command.niceness);
  return command.folder.empty() || ::chdir(command.folder.c_str()) == 0;
}

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

}  // namespace

std::string ExitStatus::describe() const {
  return signal == 0 ? fmt::format("exit code {}", code)
                     : fmt::format("signal {} ({})", signal, ::strsignal(signal));
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw errno_error(ExitCode::failure, "pipe", "cannot create");
  read_end = FileDescriptor(ends[0]);
  write_end = FileDescriptor(ends[1]);
}

Process::Process(const Command& command) {
  const auto environment = merged_environment(command.environment);
  const auto argv = null_terminated(command.arguments);
  const auto envp = null_terminated(environment);
  std::map<int, FileDescriptor> descriptors;
  for (const auto& [target, source] : command.descriptors) descriptors[target] = out_of_the_way(source);

  Pipe failure;  // Carries errno if the program cannot start; a successful exec closes it.
  failure.write_end = out_of_the_way(failure.write_end.get());
  const pid_t parent = ::getpid();
  pid_ = ::fork();
  if (pid_ < 0) throw errno_error(ExitCode::failure, command.arguments.front(), "cannot start");
  if (pid_ == 0) {
    if (prepare_child(parent, command, descriptors)) ::execve(argv.front(), argv.data(), envp.data());
    const int cause = errno;
    ::_exit(::write(failure.write_end.get(), &cause, sizeof cause) < 0 ? 126 : 127);
  }
  failure.write_end = FileDescriptor();
  if (int cause = 0; TEMP_FAILURE_RETRY(::read(failure.read_end.get(), &cause, sizeof cause)) > 0) {
    wait();
    errno = cause;
    throw errno_error(ExitCode::failure, command.arguments.front(), "cannot start");
  }
}

Process::~Process() {
  kill();
  await_end();
}

void Process::send_signal(int signal) const {
  if (!status_) ::kill(-pid_, signal);
}

void Process::kill() {
  send_signal(SIGKILL);
  if (!since_kill_) since_kill_.emplace();
}

double Process::cpu_time_s() const {
  if (status_) return status_->cpu_time_s;
  clockid_t clock{};
  timespec time{};
  if (::clock_getcpuclockid(pid_, &clock) != 0 || ::clock_gettime(clock, &time) != 0) return 0;
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

std::optional<ExitStatus> Process::poll() {
  reap(WNOHANG);
  if (!status_ && since_kill_ && since_kill_->elapsed_s() > time_to_die_s)
    status_ = {.signal = SIGKILL, .cpu_time_s = cpu_time_s()};
  return status_;
}

ExitStatus Process::wait() {
  await_end();
  if (!status_) throw errno_error(ExitCode::failure, fmt::format("process {}", pid_), "cannot wait");
  return *status_;
}

void Process::await_end() {
  if (!since_kill_) return reap(0);
  while (!poll()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void Process::reap(int options) {
  int status = 0;
  rusage usage{};
  if (status_ || TEMP_FAILURE_RETRY(::wait4(pid_, &status, options, &usage)) <= 0) return;
  status_ = {.code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
             .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
             .cpu_time_s = seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

CapturedRun run_and_capture(Command command, std::chrono::milliseconds deadline,
                            const std::function<bool()>& is_cancelled) {
  using namespace std::chrono;
  const auto end = steady_clock::now() + deadline;
  std::array<Pipe, 2> pipes;
  command.descriptors[STDOUT_FILENO] = pipes[0].write_end.get();
  command.descriptors[STDERR_FILENO] = pipes[1].write_end.get();
  Process process(command);

  CapturedRun run;
  const std::array texts{&run.output, &run.errors};
  std::array<pollfd, 2> watched{};
  for (std::size_t i = 0; i < pipes.size(); ++i) {
    pipes[i].write_end = FileDescriptor();
    watched[i] = {.fd = pipes[i].read_end.get(), .events = POLLIN};
  }
  const auto reading = [&] { return watched[0].fd >= 0 || watched[1].fd >= 0; };
  while (reading() || !process.poll()) {
    run.timed_out = steady_clock::now() > end || (is_cancelled && is_cancelled());
    if (run.timed_out) break;
    if (::poll(watched.data(), watched.size(), reading() ? 20 : 1) <= 0) continue;
    for (std::size_t i = 0; i < pipes.size(); ++i) {
      if (watched[i].revents == 0) continue;
      std::array<char, 1 << 14> block;
      const ssize_t count = TEMP_FAILURE_RETRY(::read(watched[i].fd, block.data(), block.size()));
      if (count > 0) texts[i]->append(block.data(), static_cast<std::size_t>(count));
      if (count <= 0) watched[i].fd = -1;
    }
  }
  process.kill();
  run.status = process.wait();
  return run;
}

}  // namespace pulsegrid
