#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "client/limits/settings.hpp"

namespace pulsegrid::client {

/// The settings in force, which follow a file that may be edited at any time.
class SettingsFile {
 public:
  explicit SettingsFile(std::filesystem::path path) : path_(std::move(path)) {
    reload();
    has_loaded_ = true;
  }

  /// No file means the defaults. A mistake leaves the settings as they were.
  void reload();

  const Settings* operator->() const { return &settings_; }
  /// The mistake in the file, if it has one.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  std::filesystem::path path_;
  std::string text_;
  Settings settings_;
  std::string problem_;
  bool has_loaded_ = false;
};

}  // namespace pulsegrid::client
