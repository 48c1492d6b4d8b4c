#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace pulsegrid {

/// The exit codes of every program; docs/app.md documents them.
enum class ExitCode {
  success = 0,
  failure = 1,
  usage = 2,
  bad_input = 3,
  cannot_write = 4,
  no_device = 5,
  device_failed = 6,
  out_of_memory = 7,
  interrupted = 8,
};

/// A failure with a message for the user and the code that the program exits with.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  Error(ExitCode code, fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)), code_(code) {}

  [[nodiscard]] ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

/// The error for a failed system call, "subject: action: cause", with the cause taken from errno.
Error errno_error(ExitCode code, std::string_view subject, std::string_view action);

/// Throws bad input, "SUBJECT must be from LOW to HIGH, not VALUE", unless it is. NaN never is.
void require_within(std::string_view subject, double value, double low, double high);

}  // namespace pulsegrid
