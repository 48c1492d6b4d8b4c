#include "server-stub/service/service.hpp"

#include "common/error.hpp"
#include "common/protocol/names.hpp"
#include "server-stub/validation/uploads.hpp"
#include "server-stub/volunteers/accounts.hpp"

namespace pulsegrid::server {
namespace {

constexpr int min_password_length = 6;

HttpResponse xml(std::string body) { return {.content_type = "text/xml", .body = std::move(body)}; }

HttpResponse not_found() { return {.status = 404, .body = "No such page\n"}; }

void answer_each(std::vector<Call>& calls) {
  for (const auto& call : calls) call.respond(answer_or_fail(call.answer));
}

void pass_to(Worker<Call>& worker, const HttpResponder& respond, std::function<HttpResponse()> answer) {
  if (!worker.add({std::move(answer), respond})) respond(unavailable());
}

}  // namespace

Service::Service(Project& project, int account_calls_per_hour, std::function<UnixTime()> clock)
    : project_(project),
      clock_(std::move(clock)),
      apps_(project.folder),
      scheduler_(project, apps_),
      accounts_(project.folder),
      account_limit_(account_calls_per_hour),
      pages_(project),
      writer_({.waiting = 512, .at_once = 64}, [this](auto& calls) { write(calls); }),
      hasher_({.waiting = 32}, answer_each),
      reader_({.waiting = 128}, answer_each) {}

void Service::handle(const HttpRequest& request, const HttpResponder& respond) {
  const auto& root = project_.url.path;
  if (!(request.path + "/").starts_with(root)) return respond(not_found());
  const auto page = std::string_view(request.path).substr(std::min(root.size(), request.path.size()));
  try {
    request.is_post ? post(page, request.body, respond) : get(page, request, respond);
  } catch (const Error& error) {
    respond(error.code() == ExitCode::bad_input
                ? HttpResponse{.status = 400, .body = fmt::format("{}\n", error.what())}
                : log_and_refuse(error));
  } catch (const std::exception& failure) {
    respond(log_and_refuse(failure));
  }
}

void Service::get(std::string_view page, const HttpRequest& request, const HttpResponder& respond) {
  using namespace protocol;
  if (page == project_config_page) {
    return respond(xml(format_project_config(
        {project_.name, project_.url.text(), min_password_length, {std::string(native_platform)}})));
  }
  if (page == create_account_page || page == lookup_account_page) {
    return call_account(page == create_account_page, request, respond);
  }
  if (page.starts_with(download_prefix)) return respond(download(page.substr(download_prefix.size())));
  if (page == "health") {
    return pass_to(writer_, respond, [this] {
      project_.database.touch();
      return HttpResponse{.body = "ok\n", .headers = {{"Cache-Control", "no-cache"}}};
    });
  }
  pass_to(reader_, respond,
          [this, name = std::string(page)] { return pages_.answer(name, clock_()).value_or(not_found()); });
}

void Service::post(std::string_view page, std::string_view body, const HttpResponder& respond) {
  using namespace protocol;
  if (page == scheduler_page) {
    check_xml_limits(body, "stderr_out");
    return pass_to(writer_, respond, [this, request = parse_scheduler_request(body)] {
      return xml(format_scheduler_reply(scheduler_.answer(request, clock_())));
    });
  }
  if (page != upload_page) return respond(not_found());
  check_xml_limits(body.substr(0, body.find("<data>\n")));
  auto upload = parse_upload_request(body);
  if (const auto reply = screen_upload(project_.secret, upload))
    return respond(xml(format_upload_reply(*reply)));
  pass_to(writer_, respond, [this, request = std::move(upload)] {
    return xml(format_upload_reply(store_upload(project_.database, request)));
  });
}

void Service::call_account(bool creates, const HttpRequest& request, const HttpResponder& respond) {
  using namespace protocol;
  if (!account_limit_.allows(request.address, clock_())) {
    return respond(xml(format_account_reply(
        {.error = account_error::registration_closed,
         .message = fmt::format("An address may sign up or log in {} times an hour; try later",
                                account_limit_.calls())})));
  }
  pass_to(hasher_, respond, [this, creates, account = parse_account_query(request.query)] {
    auto& database = accounts_.database;
    return xml(format_account_reply(creates ? create_account(database, account, Applicant::stranger, clock_())
                                            : look_up_account(database, account)));
  });
}

HttpResponse Service::download(std::string_view name) const {
  if (!protocol::is_safe_file_name(name)) return not_found();
  auto path = apps_.find_download(name).value_or(project_.input_path(name));
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return not_found();
  return {.content_type = "application/octet-stream", .file = std::move(path)};
}

void Service::write(std::vector<Call>& calls) {
  if (const auto now = clock_(); std::exchange(last_housekeeping_, now) != now) {
    const auto keep_house = [this, now] {
      scheduler_.keep_house(now);
      return HttpResponse();
    };
    calls.insert(calls.begin(), {keep_house, [](const HttpResponse&) {}});
  }
  commit_together(project_.database, calls);
}

}  // namespace pulsegrid::server
