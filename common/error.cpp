#include "common/error.hpp"

#include <cerrno>
#include <system_error>

namespace pulsegrid {

Error errno_error(ExitCode code, std::string_view subject, std::string_view action) {
  return {code, "{}: {}: {}", subject, action, std::generic_category().message(errno)};
}

void require_within(std::string_view subject, double value, double low, double high) {
  if (!(value >= low && value <= high)) {
    throw Error(ExitCode::bad_input, "{} must be from {:.10g} to {:.10g}, not {:.10g}", subject, low, high,
                value);
  }
}

}  // namespace pulsegrid
