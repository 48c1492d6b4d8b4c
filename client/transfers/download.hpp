#pragma once

#include <filesystem>

#include "client/store/task.hpp"
#include "client/transfers/transport.hpp"

namespace pulsegrid::client {

/// Fetches an input. It appears at `path` only whole, verified and durable; otherwise `on_end` gets the
/// problem. What came before a break is kept, and the next call asks only for the rest.
void start_download(Transport& transport, const TaskFile& file, const std::filesystem::path& path,
                    Transport::Handler on_end);

}  // namespace pulsegrid::client
