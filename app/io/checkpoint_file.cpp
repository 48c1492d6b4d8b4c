#include "app/io/checkpoint_file.hpp"

#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

#include <cfloat>

#include "common/blaming.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"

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

/// The library's own conversions do not check that a number fits.
template <typename Number>
Number number_up_to(const nlohmann::json& json, double most) {
  require_within("a number in it", json.get<double>(), 0, most);
  return json.get<Number>();
}

Checkpoint parse_checkpoint_body(const std::string& body) {
  const auto json = nlohmann::json::parse(body);
  Checkpoint checkpoint{json.at("fingerprint"),
                        number_up_to<std::uint64_t>(json.at("templates_done"), UINT32_MAX)};
  for (const auto& hit : json.at("hits")) {
    checkpoint.hits.push_back({number_up_to<float>(hit.at(0), FLT_MAX),
                               number_up_to<std::uint32_t>(hit.at(1), UINT32_MAX),
                               number_up_to<std::uint32_t>(hit.at(2), level_count - 1),
                               number_up_to<std::uint32_t>(hit.at(3), UINT32_MAX)});
  }
  return checkpoint;
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  const std::string text = read_file(path, max_checkpoint_bytes);
  const std::string body = text.substr(text.find('\n') + 1);
  if (text != first_line_for(body) + body) {
    throw Error(ExitCode::bad_input, "{}: damaged, or not a checkpoint of version {}", path.string(),
                format_version);
  }
  try {
    return blaming(path, [&] { return parse_checkpoint_body(body); });
  } catch (const nlohmann::json::exception& error) {
    throw Error(ExitCode::bad_input, "{}: damaged: {}", path.string(), printable(error.what()));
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
