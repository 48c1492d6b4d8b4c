#pragma once

#include <optional>

#include "common/protocol/account.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

struct Account {
  Id id = 0;
  std::string name;
};

/// Repeating a call with the same password gives the same key, so a lost reply does no harm.
protocol::AccountReply create_account(Database& database, const protocol::AccountRequest& request,
                                      UnixTime now);
protocol::AccountReply look_up_account(Database& database, const protocol::AccountRequest& request);

std::optional<Account> authenticate(Database& database, std::string_view key);

std::int64_t count_accounts(Database& database);

}  // namespace pulsegrid::server
