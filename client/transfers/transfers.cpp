#include "client/transfers/transfers.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "client/daemon/transitions.hpp"
#include "client/limits/disk_room.hpp"
#include "client/transfers/download.hpp"
#include "common/error.hpp"
#include "common/hash.hpp"
#include "common/protocol/upload.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::size_t max_transfers = 4;
constexpr double room_check_interval_s = 10;
/// As in BOINC: a smaller file is sent again sooner than asked about.
constexpr std::uint64_t least_resumed_upload_bytes = 8192;

/// Only the server's own word ends the retries, since giving up discards finished work.
protocol::UploadReply upload_verdict(const HttpReply& reply) {
  if (!reply.problem.empty()) return {.status = protocol::upload_status::retry, .message = reply.problem};
  try {
    return protocol::parse_upload_reply(reply.body);
  } catch (const Error& error) {
    return {.status = protocol::upload_status::retry, .message = error.what()};
  }
}

std::optional<std::string> read_if_intact(const std::filesystem::path& path, const TaskFile& file) {
  try {
    auto contents = read_file(path, file.bytes);
    if (md5_hex(contents) == file.md5) return contents;
  } catch (const Error& error) {
    spdlog::warn("{}", error.what());
  }
  return std::nullopt;
}

}  // namespace

/// Uploads go first, since they free the disk.
void Transfers::step() {
  const double now_s = context_.now_s();
  for (const auto state : {TaskState::uploading, TaskState::downloading}) {
    for (auto& [id, task] : context_.store.tasks()) {
      if (under_way_.size() == max_transfers) return;
      if (task.state != state || !task.retry.is_over(now_s)) continue;
      state == TaskState::uploading ? upload_next(task) : download_next(task);
    }
  }
}

void Transfers::download_next(Task& task) {
  const auto file = context_.folder.first_missing_input(task);
  if (file == task.inputs.end()) return advance(context_, task, TaskState::ready);

  const auto path = context_.folder.input(task, *file);
  if (under_way_.contains(path)) return;
  std::error_code absent;
  const auto kept_bytes = std::filesystem::file_size(DataFolder::partial(path), absent);
  task.obstacle = room_shortfall(context_, file->bytes - (absent ? 0 : std::min(kept_bytes, file->bytes)));
  if (task.obstacle) {
    task.retry.until_s = context_.now_s() + room_check_interval_s;
    return;
  }
  start_download(context_.transport, *file, path,
                 track(task, path, [this, name = file->name](Task& same, const HttpReply& reply) {
                   on_download(same, name, reply);
                 }));
}

void Transfers::on_download(Task& task, const std::string& name, const HttpReply& reply) {
  if (reply.problem.empty()) return advance(context_, task, TaskState::downloading);
  const auto reason = fmt::format("cannot download {}: {}", name, reply.problem);
  if (!reply.is_permanent) return retry_later(context_, task, reason);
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
  const auto known = upload_offsets_.extract(path);
  if (!known && file->bytes >= least_resumed_upload_bytes) return ask_for_size(task, *file, path);
  const auto contents = read_if_intact(path, *file);
  if (!contents) {
    spdlog::warn("{}: {} is lost or damaged, and will be computed again", task.name, file->name);
    task.progress = {};
    return advance(context_, task, TaskState::downloading);
  }
  const auto offset = known ? known.mapped() : 0;
  const protocol::UploadRequest request{.name = file->name,
                                        .token = file->upload_token,
                                        .max_bytes = file->max_bytes,
                                        .bytes = file->bytes,
                                        .md5 = file->md5,
                                        .offset = offset,
                                        .data = contents->substr(offset)};
  context_.transport.start(
      {.url = file->url, .body = protocol::format_upload_request(request)},
      track(task, path, [this, file](Task& same, const HttpReply& reply) { on_upload(same, *file, reply); }));
}

/// Any other answer than a part of the file means sending all of it, which the server can then check.
void Transfers::ask_for_size(Task& task, const TaskFile& file, const std::filesystem::path& path) {
  context_.transport.start(
      {.url = file.url, .body = protocol::format_upload_request({.name = file.name, .is_size_query = true})},
      track(task, path, [this, path, whole_bytes = file.bytes](Task& /*task*/, const HttpReply& reply) {
        const auto bytes = upload_verdict(reply).file_bytes.value_or(0);
        upload_offsets_[path] = bytes < whole_bytes ? bytes : 0;
      }));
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
