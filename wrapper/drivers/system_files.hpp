#pragma once

// Read-only looks at the machine. They load no library.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pulsegrid::wrapper {

/// Empty if it is not set.
std::string variable(const char* name);

/// An absolute path, moved below $PULSEGRID_SYSTEM_ROOT if that is set.
std::filesystem::path system_path(std::string_view path);

/// A small file's text without the space around it; empty if it cannot be read.
std::string text_of(const std::filesystem::path& file);

/// Sorted; none if the folder cannot be read.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

/// The files that a library's name could mean, in the order that the dynamic linker and then we prefer them.
/// Those built for another architecture come last.
std::vector<std::filesystem::path> find_library(const std::string& name);

/// "64-bit x86-64"; empty unless it is an ELF file.
std::string architecture_of(const std::filesystem::path& file);
std::string our_architecture();

/// Changes when the file is replaced.
std::string stamp_of(const std::filesystem::path& file);

}  // namespace pulsegrid::wrapper
