#pragma once

#include "app/filterbank/dm_plan.hpp"
#include "app/filterbank/mask.hpp"

namespace CLI {
class App;
}

namespace pulsegrid {

struct FilterbankFlags {
  DmRange range;
  Masking masking = Masking::interference;
};

/// Declares --dm-min, --dm-max, --dm-step, --downsample and --no-mask.
void add_filterbank_flags(CLI::App& command, FilterbankFlags& flags);

}  // namespace pulsegrid
