#include "app/io/checkpoint_file.hpp"

#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"

// The first line is "pulsegrid-checkpoint VERSION CHECKSUM", with the SHA-256 of the JSON that follows it.

namespace pulsegrid {
namespace {

constexpr int format_version = 1;
constexpr std::size_t max_checkpoint_bytes = 1 << 20;

std::string first_line_for(std::string_view body) {
  return fmt::format("pulsegrid-checkpoint {} {}\n", format_version, sha256_hex(body));
}

std::string format_checkpoint(const Checkpoint& checkpoint) {
  auto hits = nlohmann::json::array();
  for (const Hit& hit : checkpoint.hits) hits.push_back({hit.sum, hit.bin, hit.level, hit.orbit});
  const nlohmann::json json{
      {"fingerprint", checkpoint.fingerprint}, {"templates_done", checkpoint.templates_done}, {"hits", hits}};
  const std::string body = json.dump() + "\n";
  return first_line_for(body) + body;
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  const std::string text = read_file(path, max_checkpoint_bytes);
  const std::string body = text.substr(text.find('\n') + 1);
  if (text != first_line_for(body) + body) {
    throw Error(ExitCode::bad_input, "{}: damaged, or not a checkpoint of version {}", path.string(),
                format_version);
  }
  try {
    const auto json = nlohmann::json::parse(body);
    Checkpoint checkpoint{json.at("fingerprint"), json.at("templates_done"), {}};
    for (const auto& hit : json.at("hits"))
      checkpoint.hits.push_back({hit.at(0), hit.at(1), hit.at(2), hit.at(3)});
    return checkpoint;
  } catch (const nlohmann::json::exception& error) {
    throw Error(ExitCode::bad_input, "{}: damaged: {}", path.string(), error.what());
  }
}

bool is_whole(const std::filesystem::path& path) {
  if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown)) return false;
  try {
    read_checkpoint(path);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

CheckpointFile::CheckpointFile(const std::filesystem::path& path)
    : current_(path), previous_(path.string() + ".previous") {}

std::optional<Checkpoint> CheckpointFile::load(std::string_view fingerprint) const {
  for (const auto& path : paths()) {
    if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown)) continue;
    try {
      if (auto checkpoint = read_checkpoint(path); checkpoint.fingerprint == fingerprint) return checkpoint;
    } catch (const Error& error) {
      spdlog::warn("{}; going back to an earlier point", error.what());
    }
  }
  return std::nullopt;
}

void CheckpointFile::save(const Checkpoint& checkpoint) const {
  if (is_whole(current_) && std::rename(current_.c_str(), previous_.c_str()) != 0) {
    throw errno_error(ExitCode::cannot_write, previous_.string(), "cannot write");
  }
  write_file_atomically(current_, format_checkpoint(checkpoint));
}

void CheckpointFile::remove() const {
  for (const auto& path : paths()) {
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
      std::filesystem::remove(path, ignored);
  }
}

}  // namespace pulsegrid
