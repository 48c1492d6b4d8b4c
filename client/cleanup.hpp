#pragma once

#include <vector>

#include "client/context.hpp"

namespace pulsegrid::client {

/// Deletes the slots and files of forgotten tasks, but for inputs that another task shares.
void delete_files_of(Context& context, const std::vector<Task>& forgotten);

/// Deletes every slot and file that no task owns. Only while nothing runs or is being transferred.
void delete_leftovers(Context& context);

}  // namespace pulsegrid::client
