#pragma once

#include <optional>

#include "common/protocol/account.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

struct Account {
  Id id = 0;
  std::string name;
};

struct NewAccount {
  std::string email;
  std::string name;
  std::string salt;
  std::string key;
};

inline constexpr int max_sign_ups_per_hour = 1000;

enum class Applicant { stranger, admin };

/// Checks nothing, and runs in the caller's transaction.
Id add_account(Database& database, const NewAccount& account, UnixTime now);

/// These two hash a password, which takes tens of milliseconds.
/// Repeating a call with the same password gives the same key, so a lost reply does no harm.
protocol::AccountReply create_account(Database& database, const protocol::AccountRequest& request,
                                      Applicant applicant, UnixTime now);
protocol::AccountReply look_up_account(Database& database, const protocol::AccountRequest& request);

std::optional<Account> authenticate(Database& database, std::string_view key);

}  // namespace pulsegrid::server
