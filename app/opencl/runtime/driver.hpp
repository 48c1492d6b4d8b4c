#pragma once

#include <cstddef>

namespace pulsegrid::opencl {

/// An OpenCL function, which lies at `offset` in a driver's table of them. It is the loader's, unless the
/// environment names one driver: loaders differ in whether they can be kept from loading all the others.
void* find_opencl_function(const char* name, std::size_t offset);

template <std::size_t offset>
void* in_driver(const char* name) {
  return find_opencl_function(name, offset);
}

}  // namespace pulsegrid::opencl
