#pragma once

// Launch settings are tuned on the search itself, so that tuning costs next to nothing: each setting must
// first give the same hits as the default on a few templates, and is then timed on its share of the bank.

#include <functional>
#include <optional>
#include <string_view>

#include "app/opencl/fused/fused_layout.hpp"
#include "app/search/backend.hpp"
#include "app/search/work_ledger.hpp"

namespace pulsegrid::opencl {

/// Backend::search with one setting, on the templates of a range.
using TrialSearch = std::function<void(Batching, TemplateRange, CandidateList&, const ProgressCallback&)>;

class Tuner {
 public:
  /// No setting is larger than `largest`, which is the default. `key` names the device and the kernels.
  Tuner(Batching largest, std::string_view key);

  /// Searches the range, with the best setting if that is known, and finding it if there is enough to search.
  void search(const TrialSearch& run, TemplateRange range, CandidateList& candidates,
              const ProgressCallback& on_progress);

 private:
  [[nodiscard]] std::vector<Batching> matching_settings(const TrialSearch& run, TemplateRange range,
                                                        const CandidateList& candidates) const;

  std::vector<Batching> settings_;  ///< Those that launch least come first.
  std::string key_;
  std::optional<Batching> best_;
};

}  // namespace pulsegrid::opencl
