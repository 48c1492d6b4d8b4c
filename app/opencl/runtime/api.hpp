#pragma once

// OpenCL's C++ bindings, calling into a loader or a driver that is opened on first use: the app must start on
// a host that has none.

#define CL_TARGET_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/cl_icd.h>
#include <CL/opencl.h>

#include "app/opencl/runtime/driver.hpp"
#include "app/opencl/runtime/late_binding.hpp"

#define PULSEGRID_OPENCL(name)                                                               \
  pulsegrid::LateBound<pulsegrid::opencl::in_driver<offsetof(cl_icd_dispatch, name)>, #name, \
                       decltype(::name)>::call
#define clBuildProgram PULSEGRID_OPENCL(clBuildProgram)
#define clCreateBuffer PULSEGRID_OPENCL(clCreateBuffer)
#define clCreateCommandQueue PULSEGRID_OPENCL(clCreateCommandQueue)
#define clCreateContext PULSEGRID_OPENCL(clCreateContext)
#define clCreateKernel PULSEGRID_OPENCL(clCreateKernel)
#define clCreateProgramWithBinary PULSEGRID_OPENCL(clCreateProgramWithBinary)
#define clCreateProgramWithSource PULSEGRID_OPENCL(clCreateProgramWithSource)
#define clEnqueueMarkerWithWaitList PULSEGRID_OPENCL(clEnqueueMarkerWithWaitList)
#define clEnqueueNDRangeKernel PULSEGRID_OPENCL(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer PULSEGRID_OPENCL(clEnqueueReadBuffer)
#define clEnqueueWriteBuffer PULSEGRID_OPENCL(clEnqueueWriteBuffer)
#define clFinish PULSEGRID_OPENCL(clFinish)
#define clFlush PULSEGRID_OPENCL(clFlush)
#define clGetDeviceIDs PULSEGRID_OPENCL(clGetDeviceIDs)
#define clGetDeviceInfo PULSEGRID_OPENCL(clGetDeviceInfo)
#define clGetEventInfo PULSEGRID_OPENCL(clGetEventInfo)
#define clGetKernelWorkGroupInfo PULSEGRID_OPENCL(clGetKernelWorkGroupInfo)
#define clGetPlatformIDs PULSEGRID_OPENCL(clGetPlatformIDs)
#define clGetPlatformInfo PULSEGRID_OPENCL(clGetPlatformInfo)
#define clGetProgramBuildInfo PULSEGRID_OPENCL(clGetProgramBuildInfo)
#define clGetProgramInfo PULSEGRID_OPENCL(clGetProgramInfo)
#define clReleaseCommandQueue PULSEGRID_OPENCL(clReleaseCommandQueue)
#define clReleaseContext PULSEGRID_OPENCL(clReleaseContext)
#define clReleaseDevice PULSEGRID_OPENCL(clReleaseDevice)
#define clReleaseEvent PULSEGRID_OPENCL(clReleaseEvent)
#define clReleaseKernel PULSEGRID_OPENCL(clReleaseKernel)
#define clReleaseMemObject PULSEGRID_OPENCL(clReleaseMemObject)
#define clReleaseProgram PULSEGRID_OPENCL(clReleaseProgram)
#define clRetainCommandQueue PULSEGRID_OPENCL(clRetainCommandQueue)
#define clRetainContext PULSEGRID_OPENCL(clRetainContext)
#define clRetainDevice PULSEGRID_OPENCL(clRetainDevice)
#define clRetainEvent PULSEGRID_OPENCL(clRetainEvent)
#define clRetainKernel PULSEGRID_OPENCL(clRetainKernel)
#define clRetainMemObject PULSEGRID_OPENCL(clRetainMemObject)
#define clRetainProgram PULSEGRID_OPENCL(clRetainProgram)
#define clSetKernelArg PULSEGRID_OPENCL(clSetKernelArg)

#include <CL/opencl.hpp>

#include "common/error.hpp"

namespace pulsegrid::opencl {

/// Names the call and the status, and tells too little memory from other failures.
Error call_failed(std::string_view call, cl_int status);

/// Calls `action`, and turns the bindings' exceptions into ours.
template <typename Action>
auto reporting_failures(Action action) {
  try {
    return action();
  } catch (const cl::Error& error) {
    throw call_failed(error.what(), error.err());
  }
}

}  // namespace pulsegrid::opencl
