#pragma once

// All of the server that only reads.

#include <functional>
#include <optional>

#include "common/stopwatch.hpp"
#include "server-stub/http/http.hpp"
#include "server-stub/store/project.hpp"

namespace CLI {
class App;
}

namespace pulsegrid::server::views {

/// Declares `status`, `results` and `export`.
void add_view_commands(CLI::App& app);

/// The public pages, from a read-only connection of their own. For one thread at a time.
class Pages {
 public:
  /// Takes the URL as it is being served, with its port chosen.
  explicit Pages(const Project& served);

  /// `page` is the path below the master URL. The answer is empty if it is none of ours.
  std::optional<HttpResponse> answer(std::string_view page, UnixTime now);

 private:
  /// However many ask for a page, drawing it takes at most a tenth of a core. A small project's is drawn so
  /// quickly that it is always fresh.
  class RecentCopy {
   public:
    const std::string& get(const std::function<std::string()>& draw);

   private:
    std::string text_;
    Stopwatch age_;
    double lifetime_s_ = 0;
  };

  Project project_;
  RecentCopy front_page_;
  RecentCopy metrics_;
};

}  // namespace pulsegrid::server::views
