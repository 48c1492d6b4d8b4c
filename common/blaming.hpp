#pragma once

#include <string>

#include "common/error.hpp"

namespace pulsegrid {

/// Calls `action`, and names `file` in any complaint about bad input.
template <typename Action>
auto blaming(const std::string& file, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    if (error.code() != ExitCode::bad_input) throw;
    throw Error(error.code(), "{}: {}", file, error.what());
  }
}

}  // namespace pulsegrid
