#include "server-stub/validation/uploads.hpp"

#include <fmt/core.h>

#include "common/hash.hpp"
#include "common/result_file.hpp"
#include "server-stub/validation/lifecycle.hpp"
#include "server-stub/volunteers/secrets.hpp"
#include "server-stub/scheduling/task_files.hpp"

namespace pulsegrid::server {
namespace {

protocol::UploadReply refuse(std::string reason) {
  return {.status = protocol::upload_status::give_up, .message = std::move(reason)};
}

protocol::UploadReply ask_again(std::string reason) {
  return {.status = protocol::upload_status::retry, .message = std::move(reason)};
}

protocol::UploadReply store(Database& database, const protocol::UploadRequest& request) {
  auto transaction = database.begin_writing();
  const auto task = find_task(database, task_of_output(request.name));
  if (!task) return refuse("No task has that output file");
  if (!task->can_deliver) {
    const bool is_repeat =
        database.query("SELECT 1 FROM outputs WHERE task_id = ? AND contents = ?", task->id, request.data)
            .next();
    return is_repeat ? protocol::UploadReply{} : refuse("That task has ended, and takes no more uploads");
  }
  // Until it reports, a host that lost the task and ran it again may replace its own file.
  database.run("INSERT OR REPLACE INTO outputs VALUES (?, ?)", task->id, request.data);
  transaction.commit();
  return {};
}

}  // namespace

protocol::UploadReply answer_upload_request(Project& project, const protocol::UploadRequest& request) {
  // A result is a few kilobytes, so parts are never kept. A size query has no token, and so learns nothing.
  if (request.is_size_query) return {.file_bytes = 0};

  if (!same_secret(request.token, upload_token(project.secret, request.name))) {
    return refuse("The token is not the one for that file");
  }
  if (const auto bytes = std::max<std::uint64_t>(request.bytes, request.data.size());
      bytes > max_result_bytes) {
    return refuse(fmt::format("A result may have {} bytes, and this has {}", max_result_bytes, bytes));
  }
  if (request.offset != 0 || request.data.size() != request.bytes) {
    return ask_again(fmt::format("Send all {} bytes from offset 0; {} came, from offset {}", request.bytes,
                                 request.data.size(), request.offset));
  }
  if (!request.md5.empty() && request.md5 != md5_hex(request.data)) {
    return ask_again("The data does not match its MD5");
  }
  return store(project.database, request);
}

}  // namespace pulsegrid::server
