#include "app/opencl/runtime/api.hpp"

#include <map>

namespace pulsegrid::opencl {

Error call_failed(std::string_view call, cl_int status) {
#define NAMED(code) \
  { code, #code }
  const std::map<cl_int, std::string_view> names{NAMED(CL_DEVICE_NOT_AVAILABLE),
                                                 NAMED(CL_COMPILER_NOT_AVAILABLE),
                                                 NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                                 NAMED(CL_OUT_OF_RESOURCES),
                                                 NAMED(CL_OUT_OF_HOST_MEMORY),
                                                 NAMED(CL_BUILD_PROGRAM_FAILURE),
                                                 NAMED(CL_INVALID_VALUE),
                                                 NAMED(CL_INVALID_CONTEXT),
                                                 NAMED(CL_INVALID_COMMAND_QUEUE),
                                                 NAMED(CL_INVALID_WORK_GROUP_SIZE),
                                                 NAMED(CL_INVALID_BUFFER_SIZE)};
#undef NAMED
  // Not CL_OUT_OF_RESOURCES: that is how drivers report a reset or a lost card.
  const bool memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
  return {memory ? ExitCode::out_of_memory : ExitCode::device_failed, "{} failed with error {}{}", call,
          status, names.contains(status) ? fmt::format(" ({})", names.at(status)) : ""};
}

}  // namespace pulsegrid::opencl
