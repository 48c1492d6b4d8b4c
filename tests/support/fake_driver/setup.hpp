#pragma once

// What the fake OpenCL driver poses as, and how it fails. A copy of the library reads this, as JSON, from the
// file named like itself with ".json" added, each time that a process loads it.

#include <cstdint>
#include <string>
#include <vector>

namespace pulsegrid::fake {

struct Gpu {
  std::string name = "Fake GPU";
  unsigned pci_bus = 1;
  std::uint64_t memory_bytes = std::uint64_t{4} << 30;
};

enum class Action {
  segfault,            ///< In the calling thread.
  segfault_in_thread,  ///< In a thread of the driver's own.
  abort,
  exit,  ///< With `status`.
  hang,
  fail,         ///< Returns `status`.
  lose_device,  ///< This call and all later ones return `status`.
  skip,         ///< Does nothing, and reports success.
  scale,        ///< Multiplies the floats of the output by `factor`.
  delay,        ///< Sleeps `factor` seconds.
};

struct Fault {
  Action action = Action::fail;
  /// "load", the name of a kernel, or one of clGetDeviceIDs, clCreateContext, clCreateBuffer, clBuildProgram,
  /// clEnqueueNDRangeKernel, clEnqueueReadBuffer, clEnqueueWriteBuffer, clFlush and clGetEventInfo.
  std::string at = "clEnqueueNDRangeKernel";
  unsigned nth = 1;        ///< It strikes the nth time that a process gets there,
  bool lasting = false;    ///< and every time after that if this is set.
  unsigned processes = 1;  ///< How many processes it strikes before it heals; 0 for all.
  /// It strikes only processes with this argument: "-i" is a search, "--self-test" a self-test. Empty for
  /// all.
  std::string argument = "-i";
  int status = -5;
  double factor = 0;
  unsigned output = 0;  ///< The argument of a kernel that `scale` spoils.
  std::string words;    ///< Printed when it strikes, and given as the build log.
};

struct Setup {
  std::string vendor = "NVIDIA";  ///< Or "AMD" or "Intel".
  std::string version = "1.0";
  std::vector<Gpu> gpus{{}};
  std::vector<Fault> faults;
  std::string needed_variable;     ///< It has no devices unless this is in the environment.
  unsigned kernel_work_items = 0;  ///< The largest work-group of a kernel; 0 for that of the device.
};

std::string to_text(const Setup& setup);
Setup parse_setup(const std::string& text);

}  // namespace pulsegrid::fake
