#pragma once

#include <optional>

#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

struct BanSubject {
  std::string kind;  ///< "account", "host" or "driver"
  std::string name;  ///< An id, or a driver's version.
};

/// The admin's reason, if the subject is banned.
std::optional<std::string> find_ban(Database& database, const BanSubject& subject);

/// Also takes back the subject's running tasks and unconfirmed results, and returns how many there were.
/// An account or host that does not exist is bad input.
std::int64_t ban(Database& database, const BanSubject& subject, const std::string& reason, UnixTime now);

/// Lifting a ban that does not exist is bad input.
void lift_ban(Database& database, const BanSubject& subject);

}  // namespace pulsegrid::server
