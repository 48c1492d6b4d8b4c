#include "server-stub/views/privacy.hpp"

#include <algorithm>
#include <cctype>
#include <regex>

#include "common/text.hpp"

namespace pulsegrid::server::views {
namespace {

/// Anything longer is not a name, and std::regex needs stack in proportion to its input.
constexpr std::size_t max_name_bytes = 250;

/// In lower case, with a blank at each end and in place of all but letters and digits.
std::string bare_words(std::string_view text) {
  std::string words = " ";
  for (const unsigned char letter : text) {
    words += letter >= 0x80 || std::isalnum(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
  }
  return words + " ";
}

}  // namespace

bool looks_private(std::string_view text) {
  static const std::regex pattern(
      R"(\S@\S|%40|[(\[]at[)\]])"                                         // E-mail
      R"(|(^|\D)((25[0-5]|2[0-4]\d|[01]?\d?\d)\.){3}\d{1,3}(?!\d))"       // IPv4
      R"(|(^|[^\w])(?=[a-f:]*\d)[\da-f]{0,4}(:[\da-f]{0,4}){2,7}(?!\w))"  // IPv6, or a network card
      R"(|\w\.([a-z]{2}|com|org|net|edu|gov|info|local|localdomain|lan|home|internal)\b)"  // A domain
      R"(|\w\.[a-z][\w-]*\.[a-z])"                                                         // Any longer one
      R"(|[\da-f]{32})"                                                                    // A key
      R"(|\\\w|(^|[^\w<])/[\w.]|(home|users)/)",                                           // A path
      std::regex::icase);
  return text.size() > max_name_bytes || std::regex_search(text.begin(), text.end(), pattern);
}

bool mentions_host(std::string_view text, std::span<const std::string> host_names) {
  const std::string words = bare_words(text);
  return std::ranges::any_of(host_names, [&](const std::string& name) {
    const std::string wanted = bare_words(name.substr(0, name.find('.')));
    return !trim(wanted).empty() && words.find(wanted) != std::string::npos;
  });
}

std::string public_name(std::string_view name, std::string_view stand_in) {
  return trim(name).empty() || looks_private(name) ? std::string(stand_in) : printable(trim(name));
}

}  // namespace pulsegrid::server::views
