#include "common/process.hpp"

#include <poll.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using namespace std::chrono_literals;

Command shell(const std::string& script) { return {.arguments = {"/bin/sh", "-c", script}}; }

TEST(Process, ReportsOutputErrorsAndExitCode) {
  const auto result = run_and_capture(shell("echo out; echo err >&2; exit 3"), 1min);
  EXPECT_EQ(result.output, "out\n");
  EXPECT_EQ(result.errors, "err\n");
  EXPECT_EQ(result.status.describe(), "exit code 3");
  EXPECT_FALSE(result.status.succeeded());
  EXPECT_FALSE(result.timed_out);
}

TEST(Process, DrainsMoreThanAPipeHoldsFromBothStreams) {
  const auto result = run_and_capture(shell("head -c 300000 /dev/zero >&2; head -c 200000 /dev/zero"), 1min);
  EXPECT_EQ(result.errors.size(), 300'000U);
  EXPECT_EQ(result.output.size(), 200'000U);
}

TEST(Process, PassesArgumentsFolderEnvironmentAndNiceness) {
  const ScratchFolder folder;
  folder.write("here", "found\n");
  const Command command{.arguments = {"/bin/sh", "-c", R"(cat here; echo "$0|$HOME"; nice)", "a $b *"},
                        .folder = folder.path(),
                        .environment = {{"HOME", "elsewhere"}},
                        .niceness = 2};
  EXPECT_EQ(run_and_capture(command, 1min).output,
            fmt::format("found\na $b *|elsewhere\n{}\n", std::min(19, ::getpriority(PRIO_PROCESS, 0) + 2)));
}

TEST(Process, InheritsOnlyTheDescriptorsThatItIsGiven) {
  const FileDescriptor inheritable(::dup(STDERR_FILENO));
  const auto script = fmt::format("test -e /proc/self/fd/{}", inheritable.get());
  Command command = shell(script);
  EXPECT_EQ(Process(command).wait().code, 1);
  command.descriptors[inheritable.get()] = inheritable.get();
  EXPECT_EQ(Process(command).wait().code, 0);
}

TEST(Process, AProgramThatCannotStartIsNamedWithTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(error_message(ExitCode::failure, [&] { Process({.arguments = {folder / "absent"}}).wait(); }),
              testing::HasSubstr("absent: cannot start: No such file"));
}

TEST(Process, ReportsTheSignalThatEndedIt) {
  Process process(shell("exec sleep 600"));
  EXPECT_FALSE(process.poll());
  process.send_signal(SIGTERM);
  EXPECT_EQ(process.wait().describe(), "signal 15 (Terminated)");
  EXPECT_FALSE(process.poll().value().succeeded());
}

TEST(Process, IsKilledAtTheDeadline) {
  const auto result = run_and_capture(shell("exec sleep 600"), 30ms);
  EXPECT_TRUE(result.timed_out);
  EXPECT_EQ(result.status.signal, SIGKILL);
}

TEST(Process, IsGivenUpIfItOutlivesItsKill) {
  Process stuck(shell("exec sleep 600"));
  // Its parent hears of its death only after its tracer, which never listens.
  Pipe answer;
  const pid_t tracer = ::fork();
  if (tracer == 0) {
    const bool is_tracing = ::ptrace(PTRACE_SEIZE, stuck.pid(), nullptr, nullptr) == 0;
    if (::write(answer.write_end.get(), &is_tracing, 1) == 1) ::sleep(600);
    ::_exit(0);
  }
  ASSERT_GT(tracer, 0);
  bool is_tracing = false;
  EXPECT_EQ(::read(answer.read_end.get(), &is_tracing, 1), 1);
  stuck.kill();
  EXPECT_EQ(stuck.wait().signal, SIGKILL);
  const bool is_still_there = ::kill(stuck.pid(), 0) == 0;
  ::kill(tracer, SIGKILL);
  ::waitpid(tracer, nullptr, 0);
  if (!is_tracing) GTEST_SKIP() << "this system lets no process trace its sibling";
  EXPECT_TRUE(is_still_there);
}

TEST(Process, TakesItsOwnChildrenWithIt) {
  Pipe held;
  {
    Command command = shell("sleep 600 & echo; wait");
    command.descriptors[STDOUT_FILENO] = held.write_end.get();
    const Process process(command);
    held.write_end = FileDescriptor();
    char started = 0;
    ASSERT_EQ(::read(held.read_end.get(), &started, 1), 1);
  }
  pollfd last_writer_gone{.fd = held.read_end.get(), .events = POLLIN};
  ASSERT_EQ(::poll(&last_writer_gone, 1, 60'000), 1);
  EXPECT_EQ(last_writer_gone.revents, POLLHUP);
}

TEST(Process, DiesWithTheThreadThatStartedIt) {
  std::optional<Process> process;
  std::thread([&] { process.emplace(shell("exec sleep 60")); }).join();
  EXPECT_EQ(process->wait().signal, SIGKILL);
}

}  // namespace
}  // namespace pulsegrid::test
