#include "client/limits/settings_file.hpp"

#include <spdlog/spdlog.h>

#include "common/error.hpp"
#include "common/files.hpp"

namespace pulsegrid::client {

void SettingsFile::reload() {
  try {
    std::error_code unreadable;
    auto text = std::filesystem::exists(path_, unreadable) ? read_file(path_, mib) : "";
    if (text == text_ && problem_.empty()) return;
    settings_ = parse_settings(text, path_.string());
    text_ = std::move(text);
    problem_.clear();
  } catch (const Error& error) {
    if (has_loaded_ && problem_ != error.what())
      spdlog::warn("{}; the settings stay as they were", error.what());
    problem_ = error.what();
  }
}

}  // namespace pulsegrid::client
