#include "client/transfers.hpp"

#include <algorithm>

#include "client/download.hpp"
#include "client/transitions.hpp"
#include "common/error.hpp"
#include "common/protocol/upload.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::size_t max_transfers = 4;

/// Only the server's own word ends the retries, since giving up discards finished work.
protocol::UploadReply upload_verdict(const HttpReply& reply) {
  if (!reply.problem.empty()) return {.status = protocol::upload_status::retry, .message = reply.problem};
  try {
    return protocol::parse_upload_reply(reply.body);
  } catch (const Error& error) {
    return {.status = protocol::upload_status::retry, .message = error.what()};
  }
}

}  // namespace

void Transfers::step() {
  const double now_unix_s = context_.now_unix_s();
  for (auto& [id, task] : context_.store.tasks()) {
    if (under_way_.size() == max_transfers || !task.retry.is_over(now_unix_s)) continue;
    if (task.state == TaskState::downloading) download_next(task);
    if (task.state == TaskState::uploading) upload_next(task);
  }
}

void Transfers::download_next(Task& task) {
  const auto is_here = [&](const TaskFile& file) {
    return std::filesystem::exists(context_.folder.input(task, file));
  };
  const auto file = std::ranges::find_if_not(task.inputs, is_here);
  if (file == task.inputs.end()) return advance(context_, task, TaskState::ready);

  const auto path = context_.folder.input(task, *file);
  if (under_way_.contains(path)) return;
  if (const auto free_bytes = std::filesystem::space(path.parent_path()).available;
      free_bytes < file->bytes) {
    return on_download(
        task, file->name,
        {.problem = fmt::format("it has {} bytes, and only {} are free", file->bytes, free_bytes)});
  }
  start_download(context_.transport, *file, path,
                 track(task, path, [this, name = file->name](Task& same, const HttpReply& reply) {
                   on_download(same, name, reply);
                 }));
}

void Transfers::on_download(Task& task, const std::string& name, const HttpReply& reply) {
  if (reply.problem.empty()) return advance(context_, task, TaskState::downloading);
  const auto reason = fmt::format("cannot download {}: {}", name, reply.problem);
  const bool is_too_late = context_.now_unix_s() > static_cast<double>(task.deadline_unix_s);
  if (!reply.is_permanent && !is_too_late) return retry_later(context_, task, reason);
  fail(context_, task, protocol::task_state::downloading, exit_status::download_failed, reason);
}

void Transfers::upload_next(Task& task) {
  const auto file = std::ranges::find(task.outputs, false, &TaskFile::is_uploaded);
  if (file == task.outputs.end()) {
    task.final_state = protocol::task_state::uploaded;
    return advance(context_, task, TaskState::reporting);
  }
  const auto path = context_.folder.output(task, *file);
  if (under_way_.contains(path)) return;
  protocol::UploadRequest request{.name = file->name,
                                  .token = file->upload_token,
                                  .max_bytes = file->max_bytes,
                                  .bytes = file->bytes,
                                  .md5 = file->md5};
  try {
    request.data = read_file(path, file->bytes);
  } catch (const Error& error) {
    return fail(context_, task, protocol::task_state::upload_failed, exit_status::output_missing,
                error.what());
  }
  context_.transport.start(
      {.url = file->url, .body = protocol::format_upload_request(request)},
      track(task, path, [this, file](Task& same, const HttpReply& reply) { on_upload(same, *file, reply); }));
}

void Transfers::on_upload(Task& task, TaskFile& file, const HttpReply& reply) {
  const auto verdict = upload_verdict(reply);
  const auto reason = fmt::format("cannot upload {}: {}", file.name, verdict.message);
  if (verdict.status > protocol::upload_status::ok) return retry_later(context_, task, reason);
  if (verdict.status < protocol::upload_status::ok) {
    return fail(context_, task, protocol::task_state::upload_failed, exit_status::upload_failed, reason);
  }
  file.is_uploaded = true;
  advance(context_, task, TaskState::uploading);
}

Transport::Handler Transfers::track(const Task& task, const std::filesystem::path& path, Handler on_reply) {
  under_way_.insert(path);
  return
      [this, id = task.id, state = task.state, path, on_reply = std::move(on_reply)](const HttpReply& reply) {
        under_way_.erase(path);
        const auto entry = context_.store.tasks().find(id);
        if (entry != context_.store.tasks().end() && entry->second.state == state)
          on_reply(entry->second, reply);
      };
}

}  // namespace pulsegrid::client
