// An OpenCL layer that counts what a program, and the libraries that it calls, create on the device. The file
// that COUNTING_LAYER_REPORT names holds the peak of live bytes, and the contexts, buffers and programs so
// far.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>
#include <string>

namespace {

cl_icd_dispatch below;
cl_icd_dispatch ours;
std::mutex mutex;
std::size_t live_bytes, peak_bytes, contexts, buffers, programs;

void count(std::size_t& counter, std::size_t bytes = 0) {
  const std::lock_guard lock(mutex);
  ++counter;
  live_bytes += bytes;
  peak_bytes = std::max(peak_bytes, live_bytes);
  const std::string path = std::getenv("COUNTING_LAYER_REPORT");
  std::ofstream(path + ".part") << peak_bytes << ' ' << contexts << ' ' << buffers << ' ' << programs;
  std::rename((path + ".part").c_str(), path.c_str());
}

void forget_buffer(cl_mem /*buffer*/, void* bytes) {
  const std::lock_guard lock(mutex);
  live_bytes -= reinterpret_cast<std::size_t>(bytes);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* host, cl_int* status) {
  cl_mem buffer = below.clCreateBuffer(context, flags, bytes, host, status);
  if (buffer == nullptr) return nullptr;
  below.clSetMemObjectDestructorCallback(buffer, forget_buffer, reinterpret_cast<void*>(bytes));
  count(buffers, bytes);
  return buffer;
}

template <auto function, std::size_t& counter>
void count_calls() {
  ours.*function = [](auto... arguments) {
    count(counter);
    return (below.*function)(arguments...);
  };
}

}  // namespace

cl_int clGetLayerInfo(cl_layer_info param_name, std::size_t param_value_size, void* param_value,
                      std::size_t* param_value_size_ret) {
  constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (param_value != nullptr) std::memcpy(param_value, &version, std::min(param_value_size, sizeof version));
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof below / sizeof(void*));
  std::memcpy(&below, target_dispatch, *num_entries_ret * sizeof(void*));
  ours = below;
  ours.clCreateBuffer = create_buffer;
  count_calls<&cl_icd_dispatch::clCreateContext, contexts>();
  count_calls<&cl_icd_dispatch::clBuildProgram, programs>();
  *layer_dispatch_ret = &ours;
  return CL_SUCCESS;
}
