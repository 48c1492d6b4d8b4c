#pragma once

#include <functional>

#include "app/search/parallel.hpp"
#include "common/error.hpp"

namespace pulsegrid {

/// How a long pass over a filterbank runs. Its result depends on none of this. The callbacks may be empty,
/// and are called on the caller's thread several times a second.
struct FilterbankJob {
  unsigned threads = available_cores();
  std::function<void(double)> progress;  ///< From 0 to 1.
  std::function<bool()> should_stop;     ///< If it says so, the pass throws ExitCode::interrupted.

  void report(double fraction) const {
    if (should_stop && should_stop()) throw Error(ExitCode::interrupted, "stopped on request");
    if (progress) progress(fraction);
  }
};

}  // namespace pulsegrid
