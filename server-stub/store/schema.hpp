#pragma once

#include <span>
#include <string_view>

namespace pulsegrid::server {

/// The SQL that takes a database from each version to the next, starting from an empty one. Projects in use
/// have run these, so a change to the tables is a new step, never an edit.
std::span<const std::string_view> schema_steps();

}  // namespace pulsegrid::server
