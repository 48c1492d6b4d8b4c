#pragma once

#include <string>
#include <vector>

#include "app/io/series_file.hpp"
#include "app/search/observation.hpp"
#include "common/app_interface/search_flags.hpp"
#include "common/blaming.hpp"
#include "common/search/orbit.hpp"

namespace pulsegrid {

struct LoadedSeries {
  SeriesHeader header;
  Observation observation;
  std::string fingerprint;  ///< Of everything that its result depends on.
};

/// The inputs of one run. Making it checks the bank, the zap list and every header.
class WorkUnit {
 public:
  explicit WorkUnit(const SearchFlags& flags);

  [[nodiscard]] const std::vector<Orbit>& bank() const { return bank_; }
  [[nodiscard]] const std::vector<Shape>& shapes() const { return shapes_; }

  [[nodiscard]] LoadedSeries load(std::size_t series) const;

 private:
  std::vector<std::string> inputs_;
  SearchSettings settings_;
  std::vector<Orbit> bank_;
  std::vector<Band> bands_;
  std::vector<Shape> shapes_;
  std::string shared_digest_;
};

}  // namespace pulsegrid
