#pragma once

#include <string>

#include "common/app_interface/app_reports.hpp"

namespace pulsegrid::wrapper {

std::string doctor_text(const DeviceList& list);
std::string doctor_json(const DeviceList& list);

}  // namespace pulsegrid::wrapper
