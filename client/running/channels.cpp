#include "client/running/channels.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string>

#include "common/files.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::size_t channel_count = 8;
constexpr std::size_t channel_bytes = 1024;

enum class Channel { control = 0, heartbeat = 4, status = 5 };

std::filesystem::path create_memory_file(const std::filesystem::path& slot) {
  auto path = slot / "boinc_mmap_file";
  std::filesystem::remove(path);  // A dying wrapper may still have the old one mapped.
  write_file_unsynced(path, std::string(channel_count * channel_bytes, '\0'), 0600);
  return path;
}

/// A flag that says whether it is full, then text that ends in a NUL.
std::span<char> bytes_of(const MappedFile& memory, Channel channel) {
  return memory.bytes().subspan(static_cast<std::size_t>(channel) * channel_bytes, channel_bytes);
}

bool send(std::span<char> channel, std::string_view message) {
  const std::atomic_ref full(channel.front());
  if (full.load() != 0) return false;
  channel[1 + message.copy(&channel[1], channel_bytes - 2)] = '\0';
  full.store(1);
  return true;
}

std::optional<std::string> take(std::span<char> channel) {
  const std::atomic_ref full(channel.front());
  if (full.load() == 0) return std::nullopt;
  const auto text = channel.subspan(1);
  std::string message(text.begin(), std::ranges::find(text, '\0'));
  full.store(0);
  return message;
}

double number_in(std::string_view message, std::string_view tag) {
  const auto words = split_words(message, "<> \n");
  const auto name = std::ranges::find(words, tag);
  const double value = words.end() - name < 2 ? 0 : parse_number(name[1]).value_or(0);
  return std::isfinite(value) ? std::max(value, 0.0) : 0;
}

}  // namespace

Channels::Channels(const std::filesystem::path& slot) : memory_(create_memory_file(slot)) {}

bool Channels::send_control(std::string_view message) {
  return send(bytes_of(memory_, Channel::control), message);
}

void Channels::send_heartbeat() { send(bytes_of(memory_, Channel::heartbeat), "<heartbeat/>"); }

std::optional<AppStatus> Channels::take_status() {
  const auto message = take(bytes_of(memory_, Channel::status));
  if (!message) return std::nullopt;
  return AppStatus{.fraction_done = std::min(number_in(*message, "fraction_done"), 1.0),
                   .cpu_time_s = number_in(*message, "current_cpu_time"),
                   .checkpoint_cpu_time_s = number_in(*message, "checkpoint_cpu_time")};
}

}  // namespace pulsegrid::client
