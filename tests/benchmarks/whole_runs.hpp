#pragma once

// Measurements of our programs as users start them, from process start to exit.

#include <string>

namespace pulsegrid::bench {

/// Eight Arecibo series through the wrapper: as they are, and with a bright pulsar in them.
void add_bundle_measurements();

/// How time and memory grow with ten times the templates, and with ten times the samples.
void add_scaling_measurements(const std::string& backend, unsigned samples, unsigned templates);

}  // namespace pulsegrid::bench
