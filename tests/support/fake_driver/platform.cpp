#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>

#include "tests/support/fake_driver/dispatch.hpp"
#include "tests/support/fake_driver/injector.hpp"

namespace pulsegrid::fake {
namespace {

struct Handle {
  const cl_icd_dispatch* functions;
  const Gpu* gpu;
};

struct Vendor {
  const char* name;
  const char* platform;
  cl_uint pci_id;
};

const Vendor& vendor() {
  static const std::map<std::string, Vendor> vendors{
      {"NVIDIA", {"NVIDIA Corporation", "NVIDIA CUDA", 0x10DE}},
      {"AMD", {"Advanced Micro Devices, Inc.", "AMD Accelerated Parallel Processing", 0x1002}},
      {"Intel", {"Intel(R) Corporation", "Intel(R) OpenCL Graphics", 0x8086}}};
  return vendors.at(setup().vendor);
}

cl_platform_id pocl_platform() {
  static auto* const platform = [] {
    void* const library = ::dlopen("libpocl.so.2", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) std::fprintf(stderr, "%s\n", ::dlerror()), std::abort();
    const auto find =
        reinterpret_cast<void* (*)(const char*)>(::dlsym(library, "clGetExtensionFunctionAddress"));
    cl_platform_id found = nullptr;
    reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find("clIcdGetPlatformIDsKHR"))(1, &found, nullptr);
    return found;
  }();
  return platform;
}

cl_platform_id our_platform() {
  static Handle platform{&our_functions(), nullptr};
  return reinterpret_cast<cl_platform_id>(&platform);
}

cl_int get_platforms(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  [[maybe_unused]] static const Fault* const once = (log_event("load"), arrive_at("load"));
  if (platforms != nullptr && capacity > 0) *platforms = our_platform();
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int get_platform_info(cl_platform_id, cl_platform_info name, size_t capacity, void* value, size_t* size) {
  const std::map<cl_platform_info, std::string> answers{
      {CL_PLATFORM_NAME, vendor().platform},    {CL_PLATFORM_VENDOR, vendor().name},
      {CL_PLATFORM_VERSION, "OpenCL 1.2 fake"}, {CL_PLATFORM_PROFILE, "FULL_PROFILE"},
      {CL_PLATFORM_EXTENSIONS, "cl_khr_icd"},   {CL_PLATFORM_ICD_SUFFIX_KHR, "FAKE"}};
  return answers.contains(name) ? Reply{capacity, value, size}.text(answers.at(name)) : CL_INVALID_VALUE;
}

cl_int get_devices(cl_platform_id, cl_device_type type, cl_uint capacity, cl_device_id* found,
                   cl_uint* count) {
  static std::vector<Handle> devices = [] {
    std::vector<Handle> made;
    const std::string& variable = setup().needed_variable;
    if (!variable.empty() && std::getenv(variable.c_str()) == nullptr) return made;
    for (const Gpu& gpu : setup().gpus) made.push_back({&our_functions(), &gpu});
    return made;
  }();
  if (count != nullptr) *count = 0;
  if (const Fault* const fault = arrive_at("clGetDeviceIDs")) return fault->status;
  if (devices.empty() || (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) == 0)
    return CL_DEVICE_NOT_FOUND;
  for (std::size_t i = 0; found != nullptr && i < std::min<std::size_t>(capacity, devices.size()); ++i) {
    found[i] = reinterpret_cast<cl_device_id>(&devices[i]);
  }
  if (count != nullptr) *count = static_cast<cl_uint>(devices.size());
  return CL_SUCCESS;
}

cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity, void* value, size_t* size) {
  const Reply reply{capacity, value, size};
  const Gpu& gpu = *reinterpret_cast<Handle*>(device)->gpu;
  switch (name) {
    case CL_DEVICE_TYPE:
      return reply.plain<cl_device_type>(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_NAME:
      return reply.text(gpu.name);
    case CL_DEVICE_VENDOR:
      return reply.text(vendor().name);
    case CL_DEVICE_VENDOR_ID:
      return reply.plain(vendor().pci_id);
    case CL_DEVICE_PLATFORM:
      return reply.plain(our_platform());
    case CL_DEVICE_VERSION:
      return reply.text("OpenCL 1.2 fake");
    case CL_DRIVER_VERSION:
      return reply.text(setup().version);
    case CL_DEVICE_EXTENSIONS:
      return reply.text("cl_khr_icd cl_khr_byte_addressable_store cl_khr_pci_bus_info");
    case CL_DEVICE_GLOBAL_MEM_SIZE:
      return reply.plain<cl_ulong>(gpu.memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return reply.plain<cl_ulong>(gpu.memory_bytes / 4);
    case CL_DEVICE_PCI_BUS_INFO_KHR:
      return reply.plain(cl_device_pci_bus_info_khr{.pci_bus = gpu.pci_bus});
    default:
      return pocl().clGetDeviceInfo(pocl_device(), name, capacity, value, size);
  }
}

void* find_extension(const char* name) {
  if (std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return reinterpret_cast<void*>(get_platforms);
  return std::strcmp(name, "clGetPlatformInfo") == 0 ? reinterpret_cast<void*>(get_platform_info) : nullptr;
}

}  // namespace

const cl_icd_dispatch& pocl() { return **reinterpret_cast<const cl_icd_dispatch**>(pocl_platform()); }

cl_device_id pocl_device() {
  cl_device_id device = nullptr;
  pocl().clGetDeviceIDs(pocl_platform(), CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  return device;
}

const cl_icd_dispatch& our_functions() {
  static const cl_icd_dispatch functions = [] {
    cl_icd_dispatch table = pocl();
    table.clGetPlatformIDs = get_platforms;
    table.clGetPlatformInfo = get_platform_info;
    table.clGetDeviceIDs = get_devices;
    table.clGetDeviceInfo = get_device_info;
    table.clRetainDevice = table.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char* name) {
      return find_extension(name);
    };
    add_commands(table);
    return table;
  }();
  return functions;
}

std::string name_of(cl_device_id device) { return reinterpret_cast<Handle*>(device)->gpu->name; }

cl_int Reply::bytes(const void* data, std::size_t count) const {
  if (value != nullptr && capacity < count) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, data, count);
  if (size != nullptr) *size = count;
  return CL_SUCCESS;
}

}  // namespace pulsegrid::fake

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  return pulsegrid::fake::find_extension(name);
}
