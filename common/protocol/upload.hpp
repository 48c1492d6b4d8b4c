#pragma once

#include <string_view>

#include "common/protocol/host.hpp"

namespace pulsegrid::protocol {

struct UploadRequest {
  std::string name;
  bool is_size_query = false;  ///< Asks how much of the file the server has; the rest is then unused.
  std::string token;           ///< FileInfo::upload_token
  std::uint64_t max_bytes = 0;
  std::uint64_t bytes = 0;  ///< Of the whole file, as is the MD5.
  std::string md5;
  std::uint64_t offset = 0;
  std::string data;  ///< The file from `offset` on.

  bool operator==(const UploadRequest&) const = default;
};

/// The values of UploadReply::status. Any negative one means to give up, any positive one to retry.
namespace upload_status {
inline constexpr int ok = 0;
inline constexpr int retry = 1;
inline constexpr int give_up = -1;
}  // namespace upload_status

struct UploadReply {
  int status = upload_status::ok;
  std::optional<std::uint64_t> file_bytes;  ///< The answer to a size query.
  std::string message;

  bool operator==(const UploadReply&) const = default;
};

/// A malformed message is bad input.
UploadRequest parse_upload_request(std::string_view text);
UploadReply parse_upload_reply(std::string_view text);

std::string format_upload_request(const UploadRequest& request);
std::string format_upload_reply(const UploadReply& reply);

}  // namespace pulsegrid::protocol
