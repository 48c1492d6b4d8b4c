#include "client/commands/attach.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "client/commands/commands.hpp"
#include "client/store/account_key.hpp"
#include "client/transfers/web_address.hpp"
#include "common/error.hpp"
#include "common/protocol/account.hpp"
#include "common/protocol/master_page.hpp"
#include "common/random.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::size_t max_name_bytes = 100;
constexpr std::size_t max_message_bytes = 500;
constexpr std::size_t max_secret_bytes = 4096;

/// Errors name the page alone, as a query may hold a secret.
std::string get_page(const Fetch& fetch, const std::string& page, const std::string& query = {}) {
  auto reply = fetch({.url = query.empty() ? page : page + '?' + query});
  if (!reply.problem.empty()) throw Error(ExitCode::failure, "{}: {}", page, reply.problem);
  return std::move(reply.body);
}

/// The key goes to the scheduler, so an https project may not name a plain one.
std::string find_scheduler(const Fetch& fetch, const std::string& url) {
  const bool needs_https = url.starts_with("https:");
  for (const auto& scheduler : protocol::parse_master_page(get_page(fetch, url))) {
    if (is_web_address(scheduler) && (!needs_https || scheduler.starts_with("https:"))) return scheduler;
  }
  throw Error(ExitCode::failure, "{}: not a BOINC project: the page names no {} scheduler", url,
              needs_https ? "https" : "http or https");
}

/// The page that gives it is optional.
std::string find_name(const Fetch& fetch, const std::string& url) {
  try {
    const auto config =
        protocol::parse_project_config(get_page(fetch, url + std::string(protocol::project_config_page)));
    return config.name.empty() ? url : printable(config.name.substr(0, max_name_bytes));
  } catch (const Error& error) {
    if (error.code() == ExitCode::interrupted) throw;
    return url;
  }
}

/// The first line of a file or, for "-", of standard input, which a terminal does not echo.
std::string read_secret(const std::string& file, const char* prompt) {
  if (file == "-" && ::isatty(STDIN_FILENO) != 0) {
    const char* const typed = ::getpass(prompt);
    return typed != nullptr ? typed : "";
  }
  const auto text = read_file(file == "-" ? "/dev/stdin" : file, max_secret_bytes);
  return text.substr(0, text.find_first_of("\r\n"));
}

struct Account {
  std::string key;  ///< Empty to keep the one that we have.
  bool is_new = false;
};

/// With a password, an account that exists is used. Without one, the password is random and then forgotten:
/// the key is the way in.
Account open_account(const Fetch& fetch, const std::string& url, const AttachOptions& options) {
  const bool has_password = !options.password_file.empty();
  const auto password = has_password ? read_secret(options.password_file, "Password: ") : random_hex(16);
  if (password.empty()) throw Error(ExitCode::bad_input, "{}: the password is empty", options.password_file);
  const auto email = options.email.empty() ? random_hex(8) + "@pulsegrid.invalid" : options.email;
  const auto hash = protocol::hash_password(password, email);
  // BOINC's server lets no two accounts share a name.
  const auto name = options.user_name.empty() ? "Volunteer " + random_hex(4) : options.user_name;
  const auto ask = [&](std::string_view page) {
    const auto query = protocol::format_account_query({email, hash, name});
    return protocol::parse_account_reply(get_page(fetch, url + std::string(page), query));
  };

  protocol::AccountReply reply;
  if (has_password) reply = ask(protocol::lookup_account_page);
  const bool is_new = !has_password || reply.error == protocol::account_error::unknown_account;
  try {
    if (is_new) reply = ask(protocol::create_account_page);
  } catch (const Error& error) {
    if (error.code() != ExitCode::bad_input) throw;
    // BOINC's server answers a name that is taken with a PHP error.
    throw Error(ExitCode::failure,
                "{}: cannot create an account ({}); if the name \"{}\" is taken, give another --name", url,
                error.what(), name);
  }
  if (reply.error == 0) return {parse_key(reply.authenticator, url), is_new};
  throw Error(ExitCode::failure, "{}: cannot {}: {} (error {}){}", url,
              is_new ? "create an account" : "log in",
              printable(without_key(reply.message, hash).substr(0, max_message_bytes)), reply.error,
              is_new ? "; to use an existing one, give --key-file or --password-file" : "");
}

bool is_attached(const DataFolder& folder, const std::string& url) {
  if (!std::filesystem::exists(folder.database())) return false;
  const auto projects = read_status(folder).at("projects");
  return std::any_of(projects.begin(), projects.end(),
                     [&](const auto& project) { return project.at("url") == url; });
}

}  // namespace

std::string attach(const DataFolder& folder, const AttachOptions& options, const Fetch& fetch) {
  const auto url = master_url(options.url);
  Account account;
  if (!options.key_file.empty())
    account.key = parse_key(read_secret(options.key_file, "Account key: "), options.key_file);
  nlohmann::json request{{"command", "attach"},
                         {"url", url},
                         {"scheduler_url", find_scheduler(fetch, url)},
                         {"name", find_name(fetch, url)}};
  if (options.share > 0) request["share"] = options.share;

  const bool needs_account = account.key.empty() && !is_attached(folder, url);
  folder.create();  // Before there is an account whose key could be lost.
  if (needs_account || !options.password_file.empty()) account = open_account(fetch, url, options);
  request["key"] = account.key;
  return fmt::format("{}{}\n", account.is_new ? "Created an account. " : "",
                     request_membership(folder, request));
}

}  // namespace pulsegrid::client
