#pragma once

// Looks at the environment, /sys, /proc and /etc, where it is normal for anything to be absent.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pulsegrid {

/// Empty if it is not set.
std::string variable(const char* name);

/// A small file's text without the space around it; empty if it cannot be read.
std::string text_of(const std::filesystem::path& file);

/// Those whose names start with `prefix`, sorted; none if the folder cannot be read.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder,
                                              std::string_view prefix = {});

}  // namespace pulsegrid
