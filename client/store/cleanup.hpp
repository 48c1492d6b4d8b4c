#pragma once

#include <vector>

#include "client/store/data_folder.hpp"
#include "client/store/store.hpp"

namespace pulsegrid::client {

/// Deletes the slots and files of forgotten tasks, but for inputs that another task shares.
void delete_files_of(const DataFolder& folder, Store& store, const std::vector<Task>& forgotten);

/// Deletes every slot and file that no task owns. Only while nothing runs or is being transferred.
void delete_leftovers(const DataFolder& folder, Store& store);

/// Deletes a project with its key, tasks and files.
void forget_project(const DataFolder& folder, Store& store, const Project& project);

}  // namespace pulsegrid::client
