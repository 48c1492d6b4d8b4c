#pragma once

// The evidence that a device did all of a template's work, and did it right. kernels/receipt.cl declares the
// same layouts.

#include <cstdint>
#include <span>
#include <string_view>

#include "app/search/demodulation.hpp"
#include "common/error.hpp"

namespace pulsegrid::opencl {

struct SpotCheck {
  float expected = 0;
  float found = 0;
  float size = 0;  ///< The root of the sum of the terms' squares.
};

struct Receipt {
  std::uint32_t orbit_print = 0;
  float middle_sample = 0;
  SpotCheck column_sum;
  std::uint32_t bin = 0;
  SpotCheck amplitude;
  std::uint32_t wrong_cells = 0;
  std::uint32_t groups_done = 0;
};

/// The error for an answer that is wrong although no call failed.
Error wrong_answer(std::string_view what);

/// Throws that, saying by how much, unless `found` is within `slack` of `expected`. NaN never is.
void require_close(std::string_view what, double found, double expected, double slack);

/// The same, with the slack that rounding needs.
void require_close(std::string_view what, const SpotCheck& check);

/// `series` is the host's copy of the whitened series, and `groups` those of the template's last kernel.
void check_receipt(const Receipt& receipt, const Demodulation& orbit, std::span<const float> series,
                   std::size_t groups);

}  // namespace pulsegrid::opencl
