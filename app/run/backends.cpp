#include "app/run/backends.hpp"

#include <cmath>

#include "app/cpu/cpu_backend.hpp"

namespace pulsegrid {

std::unique_ptr<Backend> make_backend(const SearchFlags& flags) { return make_cpu_backend(flags.threads); }

WorkNeeds estimate_needs(const WorkUnit& work) {
  constexpr std::uint64_t program_bytes = 64 << 20;
  WorkNeeds needs{.series = work.shapes().size(), .templates = work.bank().size()};
  for (const Shape& shape : work.shapes()) {
    const double per_template =
        25.0 * shape.samples + 2.5 * shape.padded * std::log2(shape.padded) + 16.0 * shape.harmonic_end;
    needs.operations += per_template * static_cast<double>(needs.templates);
    // This series and the next are in memory together.
    const std::uint64_t inputs = 2 * sizeof(float) * shape.samples + 2 * sizeof(Orbit) * needs.templates;
    needs.host_memory_bytes =
        std::max(needs.host_memory_bytes, program_bytes + inputs + cpu_backend_bytes(shape));
  }
  return needs;
}

}  // namespace pulsegrid
