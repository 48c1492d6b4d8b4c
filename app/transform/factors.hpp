#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

namespace pulsegrid {

template <std::integral T>
constexpr T divide_up(T value, std::type_identity_t<T> step) {
  return (value + step - 1) / step;
}

template <std::integral T>
constexpr T round_up(T value, std::type_identity_t<T> step) {
  return divide_up(value, step) * step;
}

/// In rising order, for a number with no prime factor above 7.
inline std::vector<int> smooth_divisors(int number) {
  std::vector<int> divisors{1};
  for (const int prime : {2, 3, 5, 7}) {
    const std::size_t earlier = divisors.size();
    for (int power = prime; number % prime == 0; number /= prime, power *= prime) {
      for (std::size_t i = 0; i < earlier; ++i) divisors.push_back(divisors[i] * power);
    }
  }
  std::ranges::sort(divisors);
  return divisors;
}

}  // namespace pulsegrid
