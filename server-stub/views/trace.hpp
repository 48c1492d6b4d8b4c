#pragma once

// What a failed task's log says went wrong. A log may hold anything about its machine, so nothing is taken
// from it but the phrases that our own programs write.

#include <string>
#include <string_view>

namespace pulsegrid::server::views {

/// Whether the wrapper saw the app crash, hang or get killed.
bool has_crash_report(std::string_view log);

/// One line, fit for the public, that is the same for the same fault on any host: the kind of crash and its
/// innermost frame outside the system's libraries, or else the app's error, or else the server's `problem`.
std::string failure_signature(std::string_view problem, std::string_view log);

/// The log's first crash report, or else its errors and restarts.
std::string public_trace(std::string_view log);

}  // namespace pulsegrid::server::views
