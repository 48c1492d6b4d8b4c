#include "common/system_state.hpp"

#include <algorithm>
#include <cstdlib>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/text.hpp"

namespace pulsegrid {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string text_of(const std::filesystem::path& file) {
  try {
    return std::string(trim(read_file(file, 1 << 20)));
  } catch (const Error&) {
    return {};
  }
}

std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder, std::string_view prefix) {
  std::vector<std::filesystem::path> paths;
  std::error_code absent;
  for (std::filesystem::directory_iterator entry(folder, absent), end; entry != end;
       entry.increment(absent)) {
    if (entry->path().filename().string().starts_with(prefix)) paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace pulsegrid
