#pragma once

#include <memory>

#include "app/run/work_unit.hpp"
#include "app/search/backend.hpp"
#include "common/app_interface/app_reports.hpp"

namespace pulsegrid {

/// The backend that the flags ask for. The cpu backend stands in for any shape that it cannot do.
std::unique_ptr<Backend> make_backend(const SearchFlags& flags);

WorkNeeds estimate_needs(std::span<const Shape> shapes, std::size_t templates);

}  // namespace pulsegrid
