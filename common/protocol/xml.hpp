#pragma once

// BOINC's dialect of XML. A reader and a writer have the same methods, so that one function,
//
//   template <typename Xml> void fields(Xml& xml, Bound<Xml, Thing>& thing) { xml.field("name", thing.name);
//   }
//
// in this namespace gives a struct's layout for both directions.

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace pulsegrid::protocol {

/// Fills values from the children of one element. Absent elements leave them as they are, unknown ones are
/// ignored, and text loses its surrounding blanks.
class XmlReader {
 public:
  explicit XmlReader(pugi::xml_node node) : node_(node) {}

  /// One element; or, for a vector, each of that name.
  template <typename T>
  void field(const char* name, T& value) const {
    if (const auto child = node_.child(name)) XmlReader(child).read(value);
  }
  template <typename T>
  void field(const char* name, std::optional<T>& value) const {
    if (const auto child = node_.child(name)) XmlReader(child).read(value.emplace());
  }
  template <typename T>
  void field(const char* name, std::vector<T>& values) const {
    for (const auto child : node_.children(name)) XmlReader(child).read(values.emplace_back());
  }

  template <typename T>
  void field_if_set(const char* name, T& value) const {
    field(name, value);
  }
  void flag(const char* name, bool& value) const { field(name, value); }
  void block(const char* name, std::string& value) const { field(name, value); }
  /// Only for the element named to parse_xml as raw.
  void raw(const char* name, std::string& value) const;

  /// Elements that each hold a <name>.
  void names(const char* element, std::vector<std::string>& values) const;

  /// An element that only groups others, which `body` binds.
  template <typename Body>
  void group(const char* name, const Body& body) const {
    XmlReader inner(node_.child(name));
    body(inner);
  }

  [[nodiscard]] pugi::xml_node node() const { return node_; }

  template <typename T>
  void read(T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      value = text();
    } else if constexpr (std::is_same_v<T, bool>) {
      value = text().empty() || number() != 0;
    } else if constexpr (std::is_floating_point_v<T>) {
      value = number();
    } else if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<T>;
      value = static_cast<T>(std::clamp<long double>(number(), Limits::min(), Limits::max()));
    } else {
      fields(*this, value);
    }
  }

 private:
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] double number() const;

  pugi::xml_node node_;
};

/// Writes one element a line, which BOINC's own parsers need.
class XmlWriter {
 public:
  /// One element, or none for an empty string or optional, or one for each item of a vector.
  template <typename T>
  void field(const char* name, const T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      if (!std::string_view(value).empty()) line(name, value);
    } else if constexpr (std::is_same_v<T, bool>) {
      line(name, value ? "1" : "0");
    } else if constexpr (std::is_arithmetic_v<T>) {
      line(name, fmt::format("{}", value));
    } else {
      group(name, [&](XmlWriter& inner) { fields(inner, value); });
    }
  }
  template <typename T>
  void field(const char* name, const std::optional<T>& value) {
    if (value) field<T>(name, *value);  // Naming T makes this one element, even if T is a vector.
  }
  template <typename T>
  void field(const char* name, const std::vector<T>& values) {
    for (const auto& value : values) field(name, value);
  }

  /// Omits a zero.
  template <typename T>
  void field_if_set(const char* name, const T& value) {
    if (value != T{}) field(name, value);
  }
  /// <name/>, or nothing.
  void flag(const char* name, bool value);
  /// Text on lines of its own, such as a key or a signature.
  void block(const char* name, std::string_view value);
  /// Text that is not escaped. It cannot close its element early.
  void raw(const char* name, std::string_view value);
  void names(const char* element, const std::vector<std::string>& values);

  template <typename Body>
  void group(const char* name, const Body& body) {
    text_ += fmt::format("<{}>\n", name);
    body(*this);
    text_ += fmt::format("</{}>\n", name);
  }

  /// Markup that the caller has escaped.
  void append(std::string_view markup) { text_ += markup; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void line(const char* name, std::string_view value);

  std::string text_;
};

/// T to a reader, const T to a writer.
template <typename Xml, typename T>
using Bound = std::conditional_t<std::is_same_v<Xml, XmlWriter>, const T, T>;

/// Text that is safe on one line of XML or HTML, in an element or a quoted attribute.
std::string escape_xml(std::string_view text);

/// Parses a message; anything malformed is bad input, reported under `subject`. The contents of elements
/// named `raw_element` are taken as text up to their closing tag, whatever markup they seem to hold.
pugi::xml_document parse_xml(std::string_view text, std::string_view subject,
                             std::string_view raw_element = {});

/// Text with its entities decoded, and any markup in it left as it stands.
std::string unescape_xml(std::string_view text);

/// The top element, which must have this name.
pugi::xml_node require_root(const pugi::xml_document& document, const char* root);

template <typename Message>
Message parse_message(std::string_view text, const char* root, std::string_view raw_element = {}) {
  const auto document = parse_xml(text, root, raw_element);
  Message message;
  XmlReader(require_root(document, root)).read(message);
  return message;
}

template <typename Message>
std::string format_message(const char* root, const Message& message) {
  XmlWriter xml;
  xml.field(root, message);
  return xml.text();
}

}  // namespace pulsegrid::protocol
