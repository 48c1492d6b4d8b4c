#include "common/protocol/upload.hpp"

#include "common/error.hpp"
#include "common/protocol/layouts.hpp"

namespace pulsegrid::protocol {
namespace {

constexpr const char* request_root = "data_server_request";
constexpr const char* reply_root = "data_server_reply";

/// The file's bytes follow this line, and the elements around it are never closed.
constexpr std::string_view data_marker = "<data>\n";

}  // namespace

/// The contents of <file_upload>, up to the data.
template <typename Xml>
void fields(Xml& xml, Bound<Xml, UploadRequest>& request) {
  xml.group("file_info", [&](Xml& file) {
    file.field("name", request.name);
    file.block("xml_signature", request.token);
    file.field("max_nbytes", request.max_bytes);
  });
  xml.field("nbytes", request.bytes);
  xml.field("md5_cksum", request.md5);
  xml.field("offset", request.offset);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, UploadReply>& reply) {
  xml.field("status", reply.status);
  xml.field("file_size", reply.file_bytes);
  xml.field("message", reply.message);
}

UploadRequest parse_upload_request(std::string_view text) {
  UploadRequest request;
  const auto marker = text.find(data_marker);
  request.is_size_query = marker == std::string_view::npos;
  std::string head(text.substr(0, marker));
  if (!request.is_size_query) {
    head += fmt::format("</file_upload></{}>", request_root);
    request.data = text.substr(marker + data_marker.size());
  }
  const auto document = parse_xml(head, request_root);
  const XmlReader xml(require_root(document, request_root));
  if (request.is_size_query) {
    xml.field("get_file_size", request.name);
  } else {
    xml.field("file_upload", request);
  }
  if (request.name.empty()) throw Error(ExitCode::bad_input, "{}: it names no file", request_root);
  return request;
}

UploadReply parse_upload_reply(std::string_view text) {
  const auto document = parse_xml(text, reply_root);
  XmlReader xml(require_root(document, reply_root));
  // Success must be stated, since the client deletes its copy on the strength of it.
  if (!xml.node().child("status")) throw Error(ExitCode::bad_input, "{}: it has no status", reply_root);
  UploadReply reply;
  xml.read(reply);
  return reply;
}

std::string format_upload_request(const UploadRequest& request) {
  XmlWriter xml;
  xml.append(fmt::format("<{}>\n", request_root));
  fields(xml, ClientVersion{});
  if (request.is_size_query) {
    xml.field("get_file_size", request.name);
    xml.append(fmt::format("</{}>\n", request_root));
  } else {
    xml.append("<file_upload>\n");
    fields(xml, request);
    xml.append(data_marker);
    xml.append(request.data);
  }
  return xml.text();
}

std::string format_upload_reply(const UploadReply& reply) { return format_message(reply_root, reply); }

}  // namespace pulsegrid::protocol
