#include "common/stop_signals.hpp"

#include <atomic>
#include <csignal>

namespace pulsegrid {
namespace {

std::atomic<bool> stop_signal_came = false;

}  // namespace

void catch_stop_signals(SecondSignal second) {
  struct sigaction action {};
  action.sa_handler = [](int) { stop_signal_came = true; };
  action.sa_flags =
      static_cast<int>(SA_RESTART | (second == SecondSignal::ends_the_program ? SA_RESETHAND : 0));
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

bool stop_was_requested() { return stop_signal_came; }

}  // namespace pulsegrid
