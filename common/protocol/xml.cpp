#include "common/protocol/xml.hpp"

#include <algorithm>
#include <cmath>

#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid::protocol {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr int max_tags = 200'000;

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (auto found = text.find(from); found != npos; found = text.find(from)) {
    replaced.append(text.substr(0, found)).append(to);
    text.remove_prefix(found + from.size());
  }
  return replaced.append(text);
}

/// Escapes the contents of each element of this name, so that the parser hands them back byte for byte.
std::string protect_raw_text(std::string_view text, std::string_view element) {
  const auto opening = fmt::format("<{}", element);
  const auto closing = fmt::format("</{}>", element);
  std::string safe;
  for (auto tag = text.find(opening); tag != npos; tag = text.find(opening)) {
    const auto tag_end = text.find('>', tag);
    if (tag_end == npos) break;
    const char after_name = text[tag + opening.size()];
    const bool has_contents = (after_name == '>' || after_name == ' ') && text[tag_end - 1] != '/';
    const auto start = tag_end + 1;
    const auto end = has_contents ? text.find(closing, start) : start;
    if (end == npos) break;
    safe.append(text.substr(0, start)).append(escape_xml(text.substr(start, end - start)));
    text.remove_prefix(end);
  }
  return safe.append(text);
}

}  // namespace

std::string_view XmlReader::text() const { return trim(node_.text().get()); }

double XmlReader::number() const {
  if (text().empty()) return 0;
  const auto value = parse_number(text());
  if (!value) {
    throw Error(ExitCode::bad_input, "<{}> must hold a number, not \"{}\"", node_.name(),
                printable(text().substr(0, 40)));
  }
  // A client whose benchmark or statistics went wrong sends "nan", and should still be able to report.
  return std::isfinite(*value) ? *value : 0;
}

void XmlReader::raw(const char* name, std::string& value) const {
  std::string_view contents = node_.child(name).text().get();
  if (contents.starts_with('\n')) contents.remove_prefix(1);
  if (contents.ends_with('\n')) contents.remove_suffix(1);
  value = contents;
}

void XmlReader::names(const char* element, std::vector<std::string>& values) const {
  for (const auto child : node_.children(element)) XmlReader(child).field("name", values.emplace_back());
}

void XmlWriter::flag(const char* name, bool value) {
  if (value) text_ += fmt::format("<{}/>\n", name);
}

void XmlWriter::block(const char* name, std::string_view value) {
  if (!value.empty()) raw(name, replace_all(escape_xml(value), "&#10;", "\n"));
}

void XmlWriter::raw(const char* name, std::string_view value) {
  const auto contents = replace_all(value, fmt::format("</{}>", name), fmt::format("<\\/{}>", name));
  text_ += fmt::format("<{0}>\n{1}\n</{0}>\n", name, replace_all(contents, {"\0", 1}, "?"));
}

void XmlWriter::names(const char* element, const std::vector<std::string>& values) {
  for (const auto& value : values) group(element, [&](XmlWriter& inner) { inner.field("name", value); });
}

void XmlWriter::line(const char* name, std::string_view value) {
  text_ += fmt::format("<{0}>{1}</{0}>\n", name, escape_xml(value));
}

std::string escape_xml(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  for (const char c : text) {
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\0':
        escaped += '?';  // XML has no way to say it.
        break;
      default:
        if (static_cast<unsigned char>(c) >= ' ') {
          escaped += c;
        } else {
          escaped += "&#";
          if (c >= 10) escaped += static_cast<char>('0' + c / 10);
          escaped += static_cast<char>('0' + c % 10);
          escaped += ';';
        }
    }
  }
  return escaped;
}

std::string unescape_xml(std::string_view text) {
  return parse_xml(fmt::format("<a>{}</a>", replace_all(text, "<", "&lt;")), "text").child_value("a");
}

pugi::xml_document parse_xml(std::string_view text, std::string_view subject, std::string_view raw_element) {
  const auto safe = raw_element.empty() ? std::string(text) : protect_raw_text(text, raw_element);
  // Each tag can cost some hundred bytes, in the document and in what is read from it.
  if (std::ranges::count(safe, '<') > max_tags)
    throw Error(ExitCode::bad_input, "{}: it has more than {} tags", subject, max_tags);
  pugi::xml_document document;
  const auto outcome =
      document.load_buffer(safe.data(), safe.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!outcome) throw Error(ExitCode::bad_input, "{}: malformed XML: {}", subject, outcome.description());
  return document;
}

pugi::xml_node require_root(const pugi::xml_document& document, const char* root) {
  if (const auto node = document.child(root)) return node;
  throw Error(ExitCode::bad_input, "expected <{}>, but the message is <{:.40}>", root,
              printable(document.document_element().name()));
}

}  // namespace pulsegrid::protocol
