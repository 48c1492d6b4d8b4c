#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/search/candidates.hpp"

namespace pulsegrid {

/// Progress within one series, in a form that every backend can take up.
struct Checkpoint {
  std::string fingerprint;  ///< Of the inputs and flags that it belongs to.
  std::uint64_t templates_done = 0;
  std::vector<Hit> hits;

  bool operator==(const Checkpoint&) const = default;
};

/// A checkpoint on disk, and the one before it.
class CheckpointFile {
 public:
  explicit CheckpointFile(const std::filesystem::path& path);

  /// The newest checkpoint that is whole and has this fingerprint. A damaged one is logged and passed over.
  [[nodiscard]] std::optional<Checkpoint> load(std::string_view fingerprint) const;

  void save(const Checkpoint& checkpoint) const;
  void remove() const;

  [[nodiscard]] std::array<std::filesystem::path, 2> paths() const { return {current_, previous_}; }

 private:
  std::filesystem::path current_;
  std::filesystem::path previous_;
};

}  // namespace pulsegrid
