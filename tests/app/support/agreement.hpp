#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "common/search/result_compare.hpp"

namespace pulsegrid::test {

inline testing::AssertionResult agree(std::span<const ResultRow> expected, std::span<const ResultRow> found) {
  const Comparison comparison = compare_results(expected, found);
  return testing::AssertionResult(comparison.agrees())
         << fmt::format("{}", fmt::join(comparison.differences, "\n"));
}

}  // namespace pulsegrid::test
