#include "common/protocol/account.hpp"

#include "common/error.hpp"
#include "common/hash.hpp"
#include "common/protocol/url.hpp"
#include "common/protocol/xml.hpp"
#include "common/text.hpp"

namespace pulsegrid::protocol {
namespace {

void bind_platforms(const XmlReader& xml, std::vector<std::string>& platforms) {
  for (const auto node : xml.node().children("platform")) XmlReader(node).field("platform_name", platforms);
}

void bind_platforms(XmlWriter& xml, const std::vector<std::string>& platforms) {
  for (const auto& name : platforms) {
    xml.group("platform", [&](XmlWriter& inner) { inner.field("platform_name", name); });
  }
}

}  // namespace

template <typename Xml>
void fields(Xml& xml, Bound<Xml, ProjectConfig>& config) {
  xml.field("name", config.name);
  xml.field("master_url", config.master_url);
  xml.field("min_passwd_length", config.min_password_length);
  xml.group("platforms", [&](Xml& inner) { bind_platforms(inner, config.platforms); });
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, AccountReply>& reply) {
  xml.field("authenticator", reply.authenticator);
  xml.field_if_set("error_num", reply.error);
  xml.field("error_msg", reply.message);
}

std::string canonical_email(std::string_view email) {
  std::string lower(trim(email));
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string hash_password(std::string_view password, std::string_view email) {
  return md5_hex(std::string(password) + canonical_email(email));
}

std::string format_account_query(const AccountRequest& request) {
  auto query = fmt::format("email_addr={}&passwd_hash={}", percent_encode(request.email),
                           percent_encode(request.password_hash));
  if (!request.user_name.empty()) query += "&user_name=" + percent_encode(request.user_name);
  return query;
}

AccountRequest parse_account_query(std::string_view query) {
  return {query_value(query, "email_addr"), query_value(query, "passwd_hash"),
          query_value(query, "user_name")};
}

AccountReply parse_account_reply(std::string_view text) {
  const auto document = parse_xml(text, "account_out");
  AccountReply reply;
  // PHP's warnings may come first, as HTML.
  for (const char* root : {"account_out", "error"}) XmlReader(document.child(root)).read(reply);
  if (reply.authenticator.empty() && reply.error == 0) {
    throw Error(ExitCode::bad_input, "account_out: it holds neither a key nor an error");
  }
  return reply;
}

ProjectConfig parse_project_config(std::string_view text) {
  return parse_message<ProjectConfig>(text, "project_config");
}

std::string format_account_reply(const AccountReply& reply) {
  return format_message(reply.error == 0 ? "account_out" : "error", reply);
}

std::string format_project_config(const ProjectConfig& config) {
  return format_message("project_config", config);
}

}  // namespace pulsegrid::protocol
