#pragma once

#include <memory>

#include "app/search/backend.hpp"

namespace pulsegrid {

std::unique_ptr<Backend> make_cpu_backend(unsigned threads);

/// The most memory that a search takes on one thread.
std::uint64_t cpu_backend_bytes(const Shape& shape);

}  // namespace pulsegrid
