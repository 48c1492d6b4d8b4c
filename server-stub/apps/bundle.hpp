#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server-stub/apps/signature.hpp"

namespace pulsegrid::server {

struct BundleFile {
  std::string name;
  bool is_main_program = false;
};

/// A folder in the form that BOINC's update_versions takes: files, and a version.xml that lists them. All
/// that signing adds to it ends in ".sig".
struct Bundle {
  std::filesystem::path folder;
  std::string platform;
  int version_num = 0;
  std::string api_version;
  std::string min_glibc;
  std::vector<BundleFile> files;

  [[nodiscard]] std::string contents(const BundleFile& file) const;
  /// Both are bad input if the bundle is not signed.
  [[nodiscard]] std::string signature(const BundleFile& file) const;
  [[nodiscard]] std::string public_key() const;
};

Bundle read_bundle(const std::filesystem::path& folder);

void sign_bundle(const Bundle& bundle, const SigningKey& key);

}  // namespace pulsegrid::server
