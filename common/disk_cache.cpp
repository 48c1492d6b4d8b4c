#include "common/disk_cache.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <vector>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"
#include "common/system_state.hpp"

namespace pulsegrid {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_entries = 500;
constexpr std::size_t max_entry_bytes = 64 << 20;
constexpr std::size_t checksum_bytes = 64;

fs::path cache_folder() {
  for (const auto& [name, below] :
       {std::pair("XDG_CACHE_HOME", "pulsegrid"), std::pair("HOME", ".cache/pulsegrid")}) {
    if (const fs::path base = variable(name); base.is_absolute()) return base / below;
  }
  throw Error(ExitCode::cannot_write, "neither XDG_CACHE_HOME nor HOME names a folder");
}

void drop_oldest(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const auto& entry : fs::directory_iterator(folder))
    entries.emplace_back(entry.last_write_time(), entry.path());
  std::ranges::sort(entries, std::greater{});
  for (std::size_t i = max_entries; i < entries.size(); ++i) fs::remove(entries[i].second);
}

}  // namespace

std::optional<std::string> read_cached(std::string_view key) {
  try {
    const std::string entry = read_file(cache_folder() / sha256_hex(key), max_entry_bytes);
    std::string value = entry.substr(std::min(checksum_bytes, entry.size()));
    if (entry.starts_with(sha256_hex(value))) return value;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void write_cached(std::string_view key, std::string_view value) {
  try {
    const fs::path folder = cache_folder();
    fs::create_directories(folder);
    write_file_atomically(folder / sha256_hex(key), sha256_hex(value).append(value), 0600);
    drop_oldest(folder);
  } catch (const std::runtime_error& error) {
    spdlog::debug("cannot cache: {}", error.what());
  }
}

}  // namespace pulsegrid
