#pragma once

#include "app/cpu/cpu_backend.hpp"
#include "app/opencl/backends.hpp"
#include "tests/app/support/agreement.hpp"
#include "tests/app/support/environment.hpp"
#include "tests/app/support/reference.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {

/// With no stand-in, so a backend cannot pass on another's work.
inline std::unique_ptr<Backend> backend_named(std::string_view name, unsigned threads = 2) {
  if (name == "cpu") return make_cpu_backend(threads);
  const opencl::DeviceChoice choice{.index = chosen_device()};
  return name == "clfft" ? opencl::make_clfft_backend(choice, threads) : opencl::make_fused_backend(choice);
}

inline testing::AssertionResult matches_reference(Backend& backend, const Trial& trial) {
  const auto expected = reference::search(trial);
  if (expected.empty()) return testing::AssertionFailure() << "nothing to find in " << trial.describe();
  return agree(expected, search(backend, trial)) << "\nin " << trial.describe();
}

/// Trials with no candidate would prove little, so they do not count.
inline void expect_reference_results(Backend& backend, unsigned cases) {
  for (unsigned seed = number_from_environment("PULSEGRID_TEST_SEED").value_or(1); cases > 0; ++seed) {
    const Trial trial = random_trial(seed);
    const auto expected = reference::search(trial);
    if (expected.empty()) continue;
    EXPECT_TRUE(agree(expected, search(backend, trial))) << "seed " << seed << ": " << trial.describe();
    --cases;
  }
}

}  // namespace pulsegrid::test
