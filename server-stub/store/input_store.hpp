#pragma once

#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

struct InputFile {
  std::string name;
  std::uint64_t bytes = 0;
  std::string md5;
};

/// Puts a file into the project, durably, under a name made of its hash and `type`, such as ".bank".
/// Compressed files also end in ".gz", or the stock client might unpack them in transit.
InputFile store_contents(const Project& project, std::string_view contents, std::string_view type);
InputFile store_input(const Project& project, const std::filesystem::path& source, std::string_view type);

/// The file's row, which is added if it is new.
Id register_input(Database& database, const InputFile& file);

}  // namespace pulsegrid::server
