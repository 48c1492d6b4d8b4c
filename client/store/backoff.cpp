#include "client/store/backoff.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace pulsegrid::client {

void Backoff::fail(double now_s) {
  std::random_device entropy;
  const double wait_s = std::min(std::ldexp(first_wait_s, failures++), longest_wait_s);
  until_s = now_s + wait_s * std::uniform_real_distribution(0.5, 1.0)(entropy);
}

}  // namespace pulsegrid::client
