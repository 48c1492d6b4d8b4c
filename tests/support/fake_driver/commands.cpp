#include <array>
#include <map>
#include <mutex>
#include <span>

#include "tests/support/fake_driver/dispatch.hpp"
#include "tests/support/fake_driver/injector.hpp"

namespace pulsegrid::fake {
namespace {

std::mutex arguments_mutex;
std::map<std::pair<cl_kernel, cl_uint>, cl_mem> buffer_arguments;

template <typename Object>
Object adopted(Object object) {
  if (object != nullptr) *reinterpret_cast<const cl_icd_dispatch**>(object) = &our_functions();
  return object;
}

std::nullptr_t refuse(const Fault& fault, cl_int* status) {
  if (status != nullptr) *status = fault.status;
  return nullptr;
}

void scale(std::span<float> values, double factor) {
  for (float& value : values) value = factor == 0 ? 0 : static_cast<float>(value * factor);
}

void scale_on_device(cl_command_queue queue, cl_mem buffer, double factor) {
  size_t bytes = 0;
  pocl().clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
  std::vector<float> values(bytes / sizeof(float));
  bytes = values.size() * sizeof(float);
  pocl().clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr);
  scale(values, factor);
  pocl().clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr);
}

/// Carries out a command, unless the fault fails or skips it. `spoil` applies a factor to its output.
template <typename Command, typename Spoil = void (*)(double)>
cl_int perform(
    const Fault* fault, Command command, Spoil spoil = [](double) {}) {
  if (fault == nullptr) return command();
  if (fault->action != Action::scale) return fault->action == Action::skip ? CL_SUCCESS : fault->status;
  const cl_int status = command();
  spoil(fault->factor);
  return status;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_list,
              cl_event* event) {
  const unsigned most = setup().kernel_work_items;
  if (most != 0 && local != nullptr && local[0] > most) return CL_INVALID_WORK_GROUP_SIZE;
  std::array<char, 128> name{};
  pocl().clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  const Fault* const of_kernel = arrive_at(name.data());
  const Fault* const fault = of_kernel != nullptr ? of_kernel : arrive_at("clEnqueueNDRangeKernel");
  return perform(
      fault,
      [&] {
        return pocl().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                             wait_list, event);
      },
      [&](double factor) {
        const std::scoped_lock lock(arguments_mutex);
        const auto buffer = buffer_arguments.find({kernel, fault->output});
        if (buffer != buffer_arguments.end()) scale_on_device(queue, buffer->second, factor);
      });
}

void add_objects(cl_icd_dispatch& table) {
  table.clCreateContext = [](auto, auto, auto devices, auto notify, auto data, auto status) -> cl_context {
    log_event("open " + name_of(devices[0]));
    if (const Fault* const fault = arrive_at("clCreateContext")) return refuse(*fault, status);
    auto* const device = pocl_device();
    return adopted(pocl().clCreateContext(nullptr, 1, &device, notify, data, status));
  };
  table.clCreateCommandQueue = [](auto context, auto, auto properties, auto status) {
    return adopted(pocl().clCreateCommandQueue(context, pocl_device(), properties, status));
  };
  table.clCreateBuffer = [](auto context, auto flags, auto bytes, auto host, auto status) -> cl_mem {
    if (const Fault* const fault = arrive_at("clCreateBuffer")) return refuse(*fault, status);
    return pocl().clCreateBuffer(context, flags, bytes, host, status);
  };
  table.clCreateKernel = [](auto... args) { return adopted(pocl().clCreateKernel(args...)); };
  table.clSetKernelArg = [](auto kernel, auto index, auto bytes, auto value) {
    const std::scoped_lock lock(arguments_mutex);
    buffer_arguments.erase({kernel, index});
    if (bytes == sizeof(void*) && value != nullptr) {
      buffer_arguments[{kernel, index}] = *static_cast<const cl_mem*>(value);
    }
    return pocl().clSetKernelArg(kernel, index, bytes, value);
  };
  table.clGetKernelWorkGroupInfo = [](auto kernel, auto, auto name, auto capacity, auto value, auto size) {
    return name == CL_KERNEL_WORK_GROUP_SIZE && setup().kernel_work_items != 0
               ? Reply{capacity, value, size}.plain(std::size_t{setup().kernel_work_items})
               : pocl().clGetKernelWorkGroupInfo(kernel, pocl_device(), name, capacity, value, size);
  };
}

void add_programs(cl_icd_dispatch& table) {
  static thread_local const Fault* failed_build = nullptr;
  table.clCreateProgramWithSource = [](auto... args) {
    return adopted(pocl().clCreateProgramWithSource(args...));
  };
  table.clCreateProgramWithBinary = [](auto context, auto, auto, auto... args) {
    auto* const device = pocl_device();
    return adopted(pocl().clCreateProgramWithBinary(context, 1, &device, args...));
  };
  table.clBuildProgram = [](auto program, auto, auto, auto... args) {
    failed_build = arrive_at("clBuildProgram");
    return perform(failed_build, [&] { return pocl().clBuildProgram(program, 0, nullptr, args...); });
  };
  table.clGetProgramBuildInfo = [](auto program, auto, auto name, auto capacity, auto value, auto size) {
    return failed_build != nullptr && name == CL_PROGRAM_BUILD_LOG
               ? Reply{capacity, value, size}.text(failed_build->words)
               : pocl().clGetProgramBuildInfo(program, pocl_device(), name, capacity, value, size);
  };
}

}  // namespace

void add_commands(cl_icd_dispatch& functions) {
  add_objects(functions);
  add_programs(functions);
  functions.clEnqueueNDRangeKernel = launch;
  functions.clEnqueueReadBuffer = [](auto queue, auto buffer, auto, auto offset, auto bytes, auto host,
                                     auto... events) {
    return perform(
        arrive_at("clEnqueueReadBuffer"),
        [&] { return pocl().clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, host, events...); },
        [&](double factor) {
          scale({static_cast<float*>(host), bytes / sizeof(float)}, factor);
        });
  };
  functions.clEnqueueWriteBuffer = [](auto queue, auto buffer, auto... args) {
    return perform(
        arrive_at("clEnqueueWriteBuffer"),
        [&] { return pocl().clEnqueueWriteBuffer(queue, buffer, args...); },
        [&](double factor) { scale_on_device(queue, buffer, factor); });
  };
  functions.clFlush = [](auto queue) {
    return perform(arrive_at("clFlush"), [&] { return pocl().clFlush(queue); });
  };
  functions.clEnqueueMarkerWithWaitList = [](auto queue, auto waits, auto wait_list, auto event) {
    const cl_int status = pocl().clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    if (status == CL_SUCCESS && event != nullptr) adopted(*event);
    return status;
  };
  functions.clGetEventInfo = [](auto... args) {
    return perform(arrive_at("clGetEventInfo"), [&] { return pocl().clGetEventInfo(args...); });
  };
}

}  // namespace pulsegrid::fake
