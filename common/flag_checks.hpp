#pragma once

// Checks of a flag's number. Unlike CLI::Range, they refuse NaN.

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <functional>
#include <string>

#include "common/text.hpp"

namespace pulsegrid {

/// `rule` completes "must be".
inline CLI::Validator number_that_is(const std::string& rule, const std::function<bool(double)>& holds) {
  return {[=](const std::string& word) {
            const auto value = parse_number(word);
            return value && holds(*value) ? std::string() : fmt::format("must be {}, not {}", rule, word);
          },
          ""};
}

inline CLI::Validator between(double low, double high) {
  return number_that_is(fmt::format("from {} to {}", low, high),
                        [=](double value) { return value >= low && value <= high; });
}

}  // namespace pulsegrid
