#include "server-stub/service/routes.hpp"

#include <spdlog/spdlog.h>

#include "common/error.hpp"
#include "common/protocol/master_page.hpp"
#include "common/protocol/names.hpp"
#include "common/text.hpp"
#include "server-stub/volunteers/accounts.hpp"
#include "server-stub/scheduling/scheduler.hpp"
#include "server-stub/validation/uploads.hpp"

namespace pulsegrid::server {
namespace {

constexpr int min_password_length = 6;

HttpResponse xml(std::string body) { return {.content_type = "text/xml", .body = std::move(body)}; }

HttpResponse not_found() { return {.status = 404, .body = "No such page\n"}; }

HttpResponse download(const Project& project, std::string_view name) {
  if (!protocol::is_safe_file_name(name)) return not_found();
  auto path = project.input_path(name);
  if (!std::filesystem::is_regular_file(path)) return not_found();
  return {.content_type = "application/octet-stream", .file = std::move(path)};
}

HttpResponse get(Project& project, std::string_view page, std::string_view query, UnixTime now) {
  using namespace protocol;
  if (page.empty()) {
    return {.content_type = "text/html; charset=utf-8",
            .body = format_master_page(project.name, project.url_of(scheduler_page))};
  }
  if (page == project_config_page) {
    return xml(format_project_config(
        {project.name, project.url.text(), min_password_length, {std::string(native_platform)}}));
  }
  if (page == create_account_page) {
    return xml(format_account_reply(create_account(project.database, parse_account_query(query), now)));
  }
  if (page == lookup_account_page) {
    return xml(format_account_reply(look_up_account(project.database, parse_account_query(query))));
  }
  return page.starts_with(download_prefix) ? download(project, page.substr(download_prefix.size()))
                                           : not_found();
}

HttpResponse post(Project& project, std::string_view page, std::string_view body, UnixTime now) {
  using namespace protocol;
  if (page == scheduler_page) {
    return xml(format_scheduler_reply(answer_scheduler_request(project, parse_scheduler_request(body), now)));
  }
  if (page == upload_page) {
    return xml(format_upload_reply(answer_upload_request(project, parse_upload_request(body))));
  }
  return not_found();
}

}  // namespace

HttpResponse route(Project& project, const HttpRequest& request, UnixTime now) {
  const auto& root = project.url.path;
  if (!(request.path + "/").starts_with(root)) return not_found();
  const auto page = std::string_view(request.path).substr(std::min(root.size(), request.path.size()));
  try {
    return request.is_post ? post(project, page, request.body, now) : get(project, page, request.query, now);
  } catch (const std::exception& failure) {
    const auto* const error = dynamic_cast<const Error*>(&failure);
    if (error != nullptr && error->code() == ExitCode::bad_input) {
      return {.status = 400, .body = fmt::format("{}\n", error->what())};
    }
    // The transaction was rolled back, and clients retry this status.
    spdlog::error("{}: {}", printable(request.path), failure.what());
    return {.status = 503, .body = "The server cannot answer just now; try again later\n"};
  }
}

}  // namespace pulsegrid::server
