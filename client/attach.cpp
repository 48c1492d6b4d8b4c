#include "client/attach.hpp"

#include "client/account_key.hpp"
#include "client/store.hpp"
#include "client/web_address.hpp"
#include "common/error.hpp"
#include "common/protocol/account.hpp"
#include "common/protocol/master_page.hpp"
#include "common/random.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::size_t max_name_bytes = 100;
constexpr std::size_t max_message_bytes = 500;

std::string master_url(const std::string& url) {
  if (!is_web_address(url) || url.find_first_of("?#") != std::string::npos) {
    throw Error(ExitCode::usage,
                "a project's address is http://HOST/PATH or https://HOST/PATH, with no password or query");
  }
  return url.ends_with('/') ? url : url + '/';
}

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

/// The password is random and then forgotten: the key is the way into the account.
std::string create_account(const Fetch& fetch, const std::string& url, const AttachOptions& options) {
  const auto email = options.email.empty() ? random_hex(8) + "@pulsegrid.invalid" : options.email;
  const auto query = protocol::format_account_query(
      {email, protocol::hash_password(random_hex(16), email), options.user_name});
  const auto page = url + std::string(protocol::create_account_page);
  const auto reply = protocol::parse_account_reply(get_page(fetch, page, query));
  if (reply.error == 0) return parse_key(reply.authenticator, page);
  throw Error(ExitCode::failure,
              "{}: cannot create an account: {} (error {}); to use an existing one, give --key-file", url,
              printable(reply.message.substr(0, max_message_bytes)), reply.error);
}

Project* find_project(Store& store, const std::string& url) {
  for (auto& [id, project] : store.projects()) {
    if (project.url == url) return &project;
  }
  return nullptr;
}

}  // namespace

std::string attach(const DataFolder& folder, const AttachOptions& options, const Fetch& fetch) {
  const auto url = master_url(options.url);
  auto key =
      options.key_file.empty() ? "" : read_key(options.key_file == "-" ? "/dev/stdin" : options.key_file);
  const auto scheduler_url = find_scheduler(fetch, url);
  const auto name = find_name(fetch, url);

  folder.create();
  const auto lock = folder.lock();
  Store store(folder.database());
  Project* project = find_project(store, url);
  if (project == nullptr && key.empty()) key = create_account(fetch, url, options);
  store.atomically([&] {
    if (project == nullptr) project = &store.add(Project{.url = url, .host_cpid = random_hex(16)});
    project->scheduler_url = scheduler_url;
    project->name = name;
    store.save(*project);
    if (!key.empty()) write_key(folder.key_file(project->id), key);
  });
  return fmt::format("Attached to {}. The account key is in {}\n", name,
                     folder.key_file(project->id).string());
}

}  // namespace pulsegrid::client
