#pragma once

#include "server-stub/submission/submit.hpp"

namespace pulsegrid::server {

/// The Describer that asks pulsegrid-app, so that inputs are judged by the code that will read them.
WorkNeeds describe_with_app(const Submission& submission, const std::string& series);

}  // namespace pulsegrid::server
