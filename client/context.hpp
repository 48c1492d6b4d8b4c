#pragma once

#include <functional>

#include "client/data_folder.hpp"
#include "client/machine.hpp"
#include "client/store.hpp"
#include "client/transport.hpp"

namespace pulsegrid::client {

/// The world that the daemon's parts work in. Tests bring their own.
struct Context {
  const DataFolder& folder;
  Store& store;
  Transport& transport;
  std::function<double()> now_unix_s;
  std::filesystem::path wrapper;
  Machine machine;
};

}  // namespace pulsegrid::client
