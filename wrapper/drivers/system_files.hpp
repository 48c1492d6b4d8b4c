#pragma once

// Read-only looks at the machine. They load no library.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pulsegrid::wrapper {

/// An absolute path, moved below $PULSEGRID_SYSTEM_ROOT if that is set.
std::filesystem::path system_path(std::string_view path);

/// The files that a library's name could mean, in the order that the dynamic linker and then we prefer them.
/// Those built for another architecture come last.
std::vector<std::filesystem::path> find_library(const std::string& name);

/// "64-bit x86-64"; empty unless it is an ELF file.
std::string architecture_of(const std::filesystem::path& file);
std::string our_architecture();

/// Changes when the file is replaced.
std::string stamp_of(const std::filesystem::path& file);

}  // namespace pulsegrid::wrapper
