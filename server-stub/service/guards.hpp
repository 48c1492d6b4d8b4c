#pragma once

// Quick refusals, which come before any costly work.

#include <string>
#include <string_view>
#include <unordered_map>

#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

inline constexpr int max_xml_depth = 32;
inline constexpr int max_xml_items = 200'000;

/// A message that is nested too deeply, or has too many tags and attributes, is bad input. What lies within
/// `raw_element` is text, so that must be the element that its parser takes for text.
void check_xml_limits(std::string_view message, std::string_view raw_element = {});

/// Counts each address's calls in each hour of the clock.
class HourlyLimit {
 public:
  explicit HourlyLimit(int calls) : limit_(calls) {}

  bool allows(const std::string& address, UnixTime now);
  [[nodiscard]] int calls() const { return limit_; }

 private:
  int limit_;
  UnixTime hour_ = 0;
  std::unordered_map<std::string, int> calls_;
};

}  // namespace pulsegrid::server
