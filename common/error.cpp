#include "common/error.hpp"

#include <cerrno>
#include <system_error>

namespace pulsegrid {

Error errno_error(ExitCode code, std::string_view subject, std::string_view action) {
  return {code, "{}: {}: {}", subject, action, std::generic_category().message(errno)};
}

}  // namespace pulsegrid
