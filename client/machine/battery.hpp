#pragma once

#include <filesystem>

namespace pulsegrid::client {

/// `root` is the folder that holds sys.
bool is_on_battery(const std::filesystem::path& root);

}  // namespace pulsegrid::client
