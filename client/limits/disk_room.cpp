#include "client/limits/disk_room.hpp"

#include <algorithm>

namespace pulsegrid::client {
namespace {

std::uint64_t used_bytes(const Context& context) {
  std::uint64_t total = 0;
  std::error_code vanished;
  for (const auto& [id, project] : context.store.projects()) {
    for (const auto& file :
         std::filesystem::directory_iterator(context.folder.project_folder(id), vanished)) {
      if (const auto bytes = file.file_size(vanished); !vanished) total += bytes;
    }
  }
  return total;
}

std::uint64_t free_bytes(const Context& context) {
  return context.disk_space(context.folder.root()).available;
}

/// Need rounds up and supply down, so that a shortfall never shows as nothing.
std::optional<Reason> shortfall(const char* code, const std::string& subject, std::uint64_t needed_bytes,
                                std::uint64_t actual_bytes) {
  if (actual_bytes >= needed_bytes) return std::nullopt;
  const auto needed_mib = (needed_bytes + mib - 1) / mib;
  const auto actual_mib = actual_bytes / mib;
  return Reason{code, fmt::format("{} is {} MiB short", subject, needed_mib - actual_mib),
                fmt::format("{} MiB", needed_mib), fmt::format("{} MiB", actual_mib)};
}

}  // namespace

std::uint64_t disk_room_bytes(const Context& context) {
  const auto left = [](std::uint64_t whole, std::uint64_t part) { return whole - std::min(whole, part); };
  return std::min(left(free_bytes(context), context.settings->keep_free_mib * mib),
                  left(context.settings->max_disk_mib * mib, used_bytes(context)));
}

std::optional<Reason> disk_shortfall(const Context& context, std::uint64_t bytes) {
  return shortfall("disk_full", "free space in " + context.folder.root().string(),
                   bytes + context.settings->keep_free_mib * mib, free_bytes(context));
}

std::optional<Reason> room_shortfall(const Context& context, std::uint64_t bytes) {
  if (auto reason = disk_shortfall(context, bytes)) return reason;
  return shortfall("disk_cap", "max_disk_mib", used_bytes(context) + bytes,
                   context.settings->max_disk_mib * mib);
}

}  // namespace pulsegrid::client
