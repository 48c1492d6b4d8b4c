#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "client/daemon/context.hpp"

namespace pulsegrid::client {

/// Moves tasks through downloading and uploading, one file of each at a time.
class Transfers {
 public:
  explicit Transfers(Context& context) : context_(context) {}

  /// Starts the transfers that are due.
  void step();

 private:
  using Handler = std::function<void(Task&, const HttpReply&)>;

  void download_next(Task& task);
  void upload_next(Task& task);
  void on_download(Task& task, const std::string& name, const HttpReply& reply);
  void ask_for_size(Task& task, const TaskFile& file, const std::filesystem::path& path);
  void on_upload(Task& task, TaskFile& file, const HttpReply& reply);

  /// Marks `path` as under way until the returned handler is called. That calls `on_reply` unless the task
  /// has moved on.
  Transport::Handler track(const Task& task, const std::filesystem::path& path, Handler on_reply);

  Context& context_;
  std::set<std::filesystem::path> under_way_;
  /// How much of an output the server has just said that it has.
  std::map<std::filesystem::path, std::uint64_t> upload_offsets_;
};

}  // namespace pulsegrid::client
