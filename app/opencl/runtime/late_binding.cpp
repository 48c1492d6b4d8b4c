#include "app/opencl/runtime/late_binding.hpp"

#include <dlfcn.h>

#include "common/error.hpp"
#include "common/program.hpp"

namespace pulsegrid {

void* find_function(const char* library, const char* name) {
  const auto bundled = sibling_program(library);
  void* const handle =
      ::dlopen(std::filesystem::exists(bundled) ? bundled.c_str() : library, RTLD_NOW | RTLD_LOCAL);
  void* const function = handle != nullptr ? ::dlsym(handle, name) : nullptr;
  if (function == nullptr) throw Error(ExitCode::no_device, "cannot load {}", ::dlerror());
  return function;
}

}  // namespace pulsegrid
