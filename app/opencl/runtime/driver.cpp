#include "app/opencl/runtime/driver.hpp"

#include <cstdlib>

#include "app/opencl/runtime/api.hpp"
#include "common/app_interface/device_choice.hpp"

namespace pulsegrid::opencl {

void* find_opencl_function(const char* name, std::size_t offset) {
  const char* const library = std::getenv(driver_variable);
  if (library == nullptr || *library == '\0') return find_function("libOpenCL.so.1", name);

  // As a loader does it, by the cl_khr_icd extension.
  const auto find_extension =
      reinterpret_cast<void* (*)(const char*)>(find_function(library, "clGetExtensionFunctionAddress"));
  void* const list_platforms = find_extension("clIcdGetPlatformIDsKHR");
  if (list_platforms == nullptr) throw Error(ExitCode::no_device, "{} is not an OpenCL driver", library);
  cl_platform_id platform = nullptr;
  const cl_int status = reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(list_platforms)(1, &platform, nullptr);
  if (platform == nullptr)
    throw Error(ExitCode::no_device, "the driver offers no platform (error {})", status);
  if (std::string_view(name) == "clGetPlatformIDs") return list_platforms;
  return (*reinterpret_cast<void***>(platform))[offset / sizeof(void*)];
}

}  // namespace pulsegrid::opencl
