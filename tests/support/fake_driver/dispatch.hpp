#pragma once

// The driver makes its own platform and devices. Every other object is PoCL's, with its pointer to the table
// of functions replaced by ours.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <cstddef>
#include <string>

namespace pulsegrid::fake {

/// PoCL's functions, and its device.
const cl_icd_dispatch& pocl();
cl_device_id pocl_device();

/// PoCL's functions, with those of platform.cpp and commands.cpp in place of some.
const cl_icd_dispatch& our_functions();
void add_commands(cl_icd_dispatch& functions);

/// The name of one of our devices.
std::string name_of(cl_device_id device);

/// Where a clGet...Info call wants its answer.
struct Reply {
  std::size_t capacity;
  void* value;
  std::size_t* size;

  [[nodiscard]] cl_int bytes(const void* data, std::size_t count) const;
  [[nodiscard]] cl_int text(const std::string& words) const { return bytes(words.c_str(), words.size() + 1); }
  template <typename T>
  [[nodiscard]] cl_int plain(const T& data) const {
    return bytes(&data, sizeof(T));  // NOLINT(bugprone-sizeof-expression): a handle is a pointer.
  }
};

}  // namespace pulsegrid::fake
