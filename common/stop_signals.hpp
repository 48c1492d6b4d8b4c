#pragma once

namespace pulsegrid {

enum class SecondSignal {
  ends_the_program,  ///< For a user who will not wait.
  changes_nothing,   ///< For a program that both its parent and a service manager may ask.
};

/// From now on Ctrl-C and SIGTERM only ask for a stop.
void catch_stop_signals(SecondSignal second = SecondSignal::ends_the_program);

bool stop_was_requested();

}  // namespace pulsegrid
