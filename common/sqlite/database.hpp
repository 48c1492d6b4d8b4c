#pragma once

#include <SQLiteCpp/Database.h>

#include <filesystem>
#include <span>
#include <string_view>

namespace pulsegrid {

/// Opens or creates a database whose commits survive a power cut, and which other processes can read
/// meanwhile. The n-th migration is the SQL that takes the schema from version n to n + 1; those still due
/// run here, all or none. A damaged file, or one from a later release, is bad input.
SQLite::Database open_database(const std::filesystem::path& path,
                               std::span<const std::string_view> migrations);

}  // namespace pulsegrid
