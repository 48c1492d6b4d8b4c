#pragma once

#include <cstdint>
#include <optional>

#include "client/daemon/context.hpp"

namespace pulsegrid::client {

/// How much more the client may write, within both `max_disk_mib` and `keep_free_mib`.
std::uint64_t disk_room_bytes(const Context& context);

/// Why `bytes` more would leave the disk with less than `keep_free_mib`, if so.
std::optional<Reason> disk_shortfall(const Context& context, std::uint64_t bytes);

/// Why `bytes` more would break either limit, if so.
std::optional<Reason> room_shortfall(const Context& context, std::uint64_t bytes);

}  // namespace pulsegrid::client
