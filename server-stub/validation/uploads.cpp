#include "server-stub/validation/uploads.hpp"

#include <fmt/core.h>

#include "common/hash.hpp"
#include "common/text.hpp"
#include "server-stub/validation/lifecycle.hpp"
#include "server-stub/volunteers/secrets.hpp"

namespace pulsegrid::server {
namespace {

protocol::UploadReply refuse(std::string reason) {
  return {.status = protocol::upload_status::give_up, .message = std::move(reason)};
}

protocol::UploadReply ask_again(std::string reason) {
  return {.status = protocol::upload_status::retry, .message = std::move(reason)};
}

Id host_of_token(std::string_view token) {
  return parse_whole_number<Id>(token.substr(0, token.find('-'))).value_or(0);
}

}  // namespace

std::optional<protocol::UploadReply> screen_upload(std::string_view secret,
                                                   const protocol::UploadRequest& request) {
  // A result is a few kilobytes, so parts are never kept. A size query has no token, and so learns nothing.
  if (request.is_size_query) return protocol::UploadReply{.file_bytes = 0};

  if (!same_secret(request.token, upload_token(secret, request.name, host_of_token(request.token)))) {
    return refuse("The token is not the one for that file");
  }
  if (const auto bytes = std::max<std::uint64_t>(request.bytes, request.data.size());
      bytes > max_upload_bytes) {
    return refuse(fmt::format("A result may have {} bytes, and this has {}", max_upload_bytes, bytes));
  }
  if (request.offset != 0 || request.data.size() != request.bytes) {
    return ask_again(fmt::format("Send all {} bytes from offset 0; {} came, from offset {}", request.bytes,
                                 request.data.size(), request.offset));
  }
  if (!request.md5.empty() && request.md5 != md5_hex(request.data)) {
    return ask_again("The data does not match its MD5");
  }
  return std::nullopt;
}

protocol::UploadReply store_upload(Database& database, const protocol::UploadRequest& request) {
  const auto name = parse_output_name(request.name);
  const auto task = name ? find_task(database, name->task) : std::nullopt;
  // A project that was restored from a backup gives the same names to other hosts' tasks.
  if (!task || task->host_id != host_of_token(request.token) || name->position >= task->outputs) {
    return refuse("No task has that output file");
  }
  if (!task->can_deliver) return refuse("That task has ended, and takes no more uploads");
  // Until it reports, a host that lost the task and ran it again may replace its own file.
  database.run("INSERT OR REPLACE INTO outputs VALUES (?, ?, ?)", task->id, name->position, request.data);
  return {};
}

}  // namespace pulsegrid::server
