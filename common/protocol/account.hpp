#pragma once

// The calls that a client makes with GET, below the master URL, before it has a key.

#include <string>
#include <string_view>
#include <vector>

namespace pulsegrid::protocol {

inline constexpr std::string_view project_config_page = "get_project_config.php";
inline constexpr std::string_view create_account_page = "create_account.php";
inline constexpr std::string_view lookup_account_page = "lookup_account.php";

struct ProjectConfig {
  std::string name;
  std::string master_url;
  int min_password_length = 0;
  std::vector<std::string> platforms;

  bool operator==(const ProjectConfig&) const = default;
};

struct AccountRequest {
  std::string email;
  std::string password_hash;  ///< From hash_password.
  std::string user_name;      ///< Only to create an account.

  bool operator==(const AccountRequest&) const = default;
};

/// The values of AccountReply::error.
namespace account_error {
inline constexpr int unknown_account = -136;
inline constexpr int duplicate = -137;
inline constexpr int bad_user_name = -188;
inline constexpr int bad_email = -205;
inline constexpr int wrong_password = -206;
inline constexpr int registration_closed = -208;
}  // namespace account_error

/// A key, or an error.
struct AccountReply {
  std::string authenticator;
  int error = 0;
  std::string message;

  bool operator==(const AccountReply&) const = default;
};

/// Trimmed and in lower case, the form in which addresses are compared and hashed.
std::string canonical_email(std::string_view email);

/// What BOINC sends in place of a password.
std::string hash_password(std::string_view password, std::string_view email);

/// The part of the address after its "?".
std::string format_account_query(const AccountRequest& request);
AccountRequest parse_account_query(std::string_view query);

/// A malformed message is bad input.
AccountReply parse_account_reply(std::string_view text);
ProjectConfig parse_project_config(std::string_view text);

std::string format_account_reply(const AccountReply& reply);
std::string format_project_config(const ProjectConfig& config);

}  // namespace pulsegrid::protocol
