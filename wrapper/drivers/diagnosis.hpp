#pragma once

// From symptoms to causes and remedies. docs/troubleshooting.md has a section for each finding's code.

#include <optional>

#include "common/app_interface/app_reports.hpp"
#include "common/process.hpp"
#include "wrapper/drivers/installed_drivers.hpp"

namespace pulsegrid::wrapper {

/// Which libOpenCL.so.1 programs get, what kind it is and which others it hides; empty if there is none.
std::string describe_loader();

/// What is wrong with a driver, if anything, given the run that listed its devices and the list from it.
std::optional<Finding> diagnose_driver(const InstalledDriver& driver, const CapturedRun& run,
                                       const DeviceList& list);

/// Figures that no real device has.
std::optional<Finding> diagnose_figures(const DeviceInfo& device);

/// The commands that install drivers for the cards on the PCI bus.
std::string install_advice();

/// What is wrong outside any one driver, given all that the drivers offer.
std::vector<Finding> diagnose_machine(const DeviceList& list);

}  // namespace pulsegrid::wrapper
