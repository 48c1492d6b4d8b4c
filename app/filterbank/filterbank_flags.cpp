#include "app/filterbank/filterbank_flags.hpp"

#include <CLI/CLI.hpp>

namespace pulsegrid {

void add_filterbank_flags(CLI::App& command, FilterbankFlags& flags) {
  DmRange& range = flags.range;
  for (CLI::Option* option :
       {command.add_option("--dm-min", range.min_dm, "The lowest DM besides 0, pc/cm3"),
        command.add_option("--dm-max", range.max_dm, "The highest DM; 1000 if the recording is long enough")
            ->check(CLI::Range(0.0, 9999.0)),
        command.add_option("--dm-step", range.step, "A fixed step, instead of steps that fit the smearing"),
        command.add_option("--downsample", range.downsampling,
                           "Spectra to a sample, instead of more at higher DMs"),
        command.add_flag_callback(
            "--no-mask", [&flags] { flags.masking = Masking::only_dead_channels; },
            "Keep the channels and times that look like interference")}) {
    option->group("Filterbanks");
  }
}

}  // namespace pulsegrid
