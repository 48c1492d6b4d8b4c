#pragma once

#include "server-stub/boinc/boinc_project.hpp"
#include "server-stub/submission/inputs.hpp"

namespace pulsegrid::server {

struct BoincBatch {
  Inputs inputs;
  int number = 0;
  int quorum = 2;
  int deadline_days = 7;
};

/// Checks every input as `submit` does, then makes a work unit for each series that the project lacks, and
/// prints a line about each.
void create_work(const BoincProject& boinc, const BoincBatch& batch);

}  // namespace pulsegrid::server
