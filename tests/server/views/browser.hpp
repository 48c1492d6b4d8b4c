#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/support.hpp"

namespace pulsegrid::test {

/// The path of Chromium; empty if it is not on the PATH.
std::filesystem::path find_chromium();

/// One tab of headless Chromium, driven through the DevTools protocol on a pipe.
class Browser {
 public:
  Browser();

  /// Returns once the page has loaded.
  void open(const std::string& url);
  void set_screen(int width, bool is_dark);
  /// The value of a JavaScript expression. The page's policy does not apply to it.
  nlohmann::json evaluate(const std::string& expression);
  /// Of the whole page, as PNG.
  std::string screenshot();

  /// What the console would show, such as a failed request or a breach of the page's policy.
  std::vector<std::string> complaints;
  std::vector<std::string> requested_urls;

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters = nlohmann::json::object());
  nlohmann::json receive();

  ScratchFolder profile_;
  Pipe commands_;
  Pipe answers_;
  Process process_;
  std::string unread_;
  std::string session_;
  int last_id_ = 0;
  bool has_loaded_ = false;
};

}  // namespace pulsegrid::test
