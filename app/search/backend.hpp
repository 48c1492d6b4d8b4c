#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "app/search/candidates.hpp"
#include "app/search/observation.hpp"
#include "common/search/orbit.hpp"

namespace pulsegrid {

/// Told that the hits of all templates before `done` are in the list, which is not changed during the call.
/// Returns false to stop the search.
using ProgressCallback = std::function<bool(std::size_t done)>;

/// Thrown by a backend that cannot do one shape, where another backend can.
class UnsupportedShape : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A way to compute the search. One backend serves any number of series, one after another.
class Backend {
 public:
  virtual ~Backend() = default;

  /// "opencl on NVIDIA H200", for logs and result files.
  [[nodiscard]] virtual std::string description() const = 0;

  /// Whitens a series and makes it the one that is searched.
  virtual void load(const Observation& observation) = 0;

  /// Adds the hits of the templates from `first` on.
  virtual void search(std::span<const Orbit> bank, std::size_t first, CandidateList& candidates,
                      const ProgressCallback& on_progress) = 0;

  /// Called before candidates are saved or written. A backend on hardware that can be silently wrong checks a
  /// sample of them here, and throws ExitCode::device_failed if one is.
  virtual void confirm(std::span<const Orbit> /*bank*/, const CandidateList& /*candidates*/) {}
};

}  // namespace pulsegrid
