#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>

namespace pulsegrid::test {

/// Seeded draws that are the same with every standard library, as its distributions are not.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  /// From 0 to count - 1.
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_()) * 0x1p-32;
  }
  double log_between(double low, double high) { return low * std::pow(high / low, between(0, 1)); }

  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return std::data(choices)[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace pulsegrid::test
