#include "server-stub/volunteers/accounts.hpp"

#include "common/hash.hpp"
#include "common/random.hpp"
#include "common/text.hpp"
#include "server-stub/volunteers/secrets.hpp"

namespace pulsegrid::server {
namespace {

namespace error = protocol::account_error;

constexpr std::size_t max_text_bytes = 254;

bool is_plain_text(const std::string& text) {
  return text.size() <= max_text_bytes && printable(text) == text;
}

bool is_email(const std::string& text) {
  const auto at = text.find('@');
  return is_plain_text(text) && text.find(' ') == std::string::npos && at != std::string::npos && at > 0 &&
         at + 1 < text.size();
}

protocol::AccountReply refusal(int code, const char* message) { return {.error = code, .message = message}; }

}  // namespace

protocol::AccountReply create_account(Database& database, const protocol::AccountRequest& request,
                                      Applicant applicant, UnixTime now) {
  const auto email = protocol::canonical_email(request.email);
  const std::string name(trim(request.user_name));
  if (!is_email(email)) return refusal(error::bad_email, "That is not an e-mail address");
  if (!is_md5(request.password_hash)) {
    return refusal(error::wrong_password, "The password's hash must be 32 lower-case hexadecimal digits");
  }
  if (name.empty() || !is_plain_text(name)) {
    return refusal(error::bad_user_name, "A user name must be 1 to 254 bytes, with no control characters");
  }

  auto existing = look_up_account(database, request);
  if (existing.error == 0) return existing;
  if (existing.error == error::wrong_password) {
    return refusal(error::duplicate, "That e-mail address already has an account, with another password");
  }
  if (applicant == Applicant::stranger) {
    if (!database.value<bool>("SELECT registration_open FROM project")) {
      return refusal(error::registration_closed, "Registration is closed; ask the project's admin for a key");
    }
    // Ids rise with time, so this looks at one row.
    if (database.value<UnixTime>(
            "SELECT created FROM accounts WHERE id = (SELECT max(id) FROM accounts) - ? + 1",
            max_sign_ups_per_hour) > now - hour_s) {
      return refusal(error::registration_closed, "The project takes no more sign-ups this hour; try later");
    }
  }
  const auto salt = random_hex(16);
  const auto key = derive_account_key(request.password_hash, salt);  // Too slow to do under the lock.
  auto transaction = database.begin_writing();
  add_account(database, {email, name, salt, key}, now);
  transaction.commit();
  return {.authenticator = key};
}

Id add_account(Database& database, const NewAccount& account, UnixTime now) {
  return database.insert(
      "INSERT INTO accounts (email, name, key_salt, key_hash, created) VALUES (?, ?, ?, ?, ?)", account.email,
      account.name, account.salt, sha256_hex(account.key), now);
}

protocol::AccountReply look_up_account(Database& database, const protocol::AccountRequest& request) {
  std::string salt;
  std::string key_hash;
  if (!database
           .query("SELECT key_salt, key_hash FROM accounts WHERE email = ?",
                  protocol::canonical_email(request.email))
           .next(salt, key_hash)) {
    return refusal(error::unknown_account, "No account has that e-mail address");
  }
  const auto key = derive_account_key(request.password_hash, salt);
  if (!same_secret(sha256_hex(key), key_hash)) return refusal(error::wrong_password, "Wrong password");
  return {.authenticator = key};
}

std::optional<Account> authenticate(Database& database, std::string_view key) {
  auto rows = database.query("SELECT id, name FROM accounts WHERE key_hash = ?", sha256_hex(key));
  if (Account account; rows.next(account.id, account.name)) return account;
  return std::nullopt;
}

}  // namespace pulsegrid::server
