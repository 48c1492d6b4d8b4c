#include "embedded/icon_svg.hpp"
#include "embedded/style_css.hpp"

#include "common/plot/plot.hpp"
#include "server-stub/views/metrics.hpp"
#include "server-stub/views/page/front_page.hpp"
#include "server-stub/views/views.hpp"

namespace pulsegrid::server::views {
namespace {

HttpResponse respond(std::string content_type, std::string body) {
  return {.content_type = std::move(content_type) + "; charset=utf-8",
          .body = std::move(body),
          .headers = {{"Content-Security-Policy",
                       "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; "
                       "form-action 'none'; frame-ancestors 'none'"},
                      {"Cache-Control", "no-cache"}}};
}

}  // namespace

Pages::Pages(const Project& served) : project_(served.folder) {
  project_.url = served.url;
  project_.database.run("PRAGMA query_only = ON");
}

std::optional<HttpResponse> Pages::answer(std::string_view page, UnixTime now) {
  if (page.empty()) {
    return respond("text/html", front_page_.get([&] { return render_front_page(project_, now); }));
  }
  if (page == "style.css") {
    return respond("text/css", plot::style_sheet().append(embedded::style_css));
  }
  if (page == "icon.svg") return respond("image/svg+xml", std::string(embedded::icon_svg));
  if (page == "metrics") {
    return respond("text/plain; version=0.0.4",
                   metrics_.get([&] { return format_metrics(project_.database, now); }));
  }
  return std::nullopt;
}

const std::string& Pages::RecentCopy::get(const std::function<std::string()>& draw) {
  if (age_.elapsed_s() >= lifetime_s_) {
    const Stopwatch drawing;
    text_ = draw();
    age_ = drawing;
    lifetime_s_ = 10 * drawing.elapsed_s();
  }
  return text_;
}

}  // namespace pulsegrid::server::views
