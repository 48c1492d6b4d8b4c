#pragma once

#include <sys/types.h>

#include "common/app_interface/search_flags.hpp"
#include "common/error.hpp"

namespace pulsegrid::wrapper {

enum class Request { run, suspend, quit, abort };

/// How a search ended, other than in an error.
enum class Outcome { finished, stopped, aborted };

/// Times cover every run of the app since the wrapper started.
struct SearchStatus {
  double fraction_done = 0;
  double cpu_time_s = 0;
  double checkpoint_cpu_time_s = 0;
  pid_t app_pid = 0;  ///< 0 while no app runs.
};

/// As init_data.xml names it.
struct AssignedGpu {
  std::string type;
  int opencl_index = 0;
  int device_num = 0;
};

/// Whoever started the wrapper: a user or a BOINC client.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  /// The flags that the app should get for the ones that the wrapper got.
  virtual SearchFlags adapt(SearchFlags flags) = 0;
  [[nodiscard]] virtual std::optional<AssignedGpu> assigned_gpu() const = 0;
  [[nodiscard]] virtual std::optional<double> time_to_deadline_s() const = 0;
  /// How long the app gets to save a checkpoint when it is to quit.
  [[nodiscard]] virtual double time_to_quit_s() const = 0;
  /// For an error that may pass. A host that can try again later ends the process here.
  virtual void postpone(const Error& reason) = 0;
  /// What the host wants at this moment.
  virtual Request request() = 0;
  virtual void report(const SearchStatus& status) = 0;
  /// Tells the host how the search ended, and returns the wrapper's exit code.
  virtual int conclude(Outcome outcome) = 0;
};

}  // namespace pulsegrid::wrapper
