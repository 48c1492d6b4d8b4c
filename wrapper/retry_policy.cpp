#include "wrapper/retry_policy.hpp"

#include "common/error.hpp"

namespace pulsegrid::wrapper {
namespace {

constexpr std::chrono::milliseconds first_delay(50);

/// The app's own code where it gave one of ours; a driver can exit with any.
ExitCode exit_code_for(const ExitStatus& failure) {
  const auto code = static_cast<ExitCode>(failure.code);
  const bool is_ours = failure.signal == 0 && code > ExitCode::success && code < ExitCode::interrupted;
  return is_ours ? code : ExitCode::failure;
}

bool would_fail_again(ExitCode code) {
  return code == ExitCode::usage || code == ExitCode::bad_input || code == ExitCode::cannot_write ||
         code == ExitCode::no_device;
}

}  // namespace

std::chrono::milliseconds RetryPolicy::delay_after(const ExitStatus& failure) {
  const auto code = exit_code_for(failure);
  if (would_fail_again(code)) {
    throw Error(code, "pulsegrid-app ended with {}, which a restart cannot cure", failure.describe());
  }
  if (restarts_ == max_restarts) {
    throw Error(code, "pulsegrid-app ended with {}; giving up after {} restarts that saved no new work",
                failure.describe(), max_restarts);
  }
  return first_delay * (1 << restarts_++);
}

}  // namespace pulsegrid::wrapper
