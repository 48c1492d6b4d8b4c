#pragma once

// All of the server that only reads.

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
  const std::string& front_page(UnixTime now);

  Project project_;
  std::string front_page_;
  Stopwatch age_;
  double lifetime_s_ = 0;
};

}  // namespace pulsegrid::server::views
