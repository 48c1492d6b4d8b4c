#include "common/app_interface/search_flags.hpp"

#include <CLI/CLI.hpp>

#include "common/error.hpp"
#include "common/flag_checks.hpp"
#include "common/text.hpp"

namespace pulsegrid {

void add_setting_flags(CLI::App& app, SearchSettings& settings) {
  app.add_option("-f,--f0", settings.max_frequency_hz, "Highest spin frequency, Hz")
      ->capture_default_str()
      ->check(number_that_is("above 0 and at most 1e9", [](double f) { return f > 0 && f <= 1e9; }));
  app.add_option("-A,--false-alarm", settings.false_alarm, "False-alarm probability per spectrum")
      ->capture_default_str()
      ->check(between(1e-100, 1));
  app.add_option("-P,--padding", settings.padding, "Padding factor, 1 to 10")
      ->capture_default_str()
      ->check(between(1, 10));
  app.add_option("-B,--box", settings.window_bins, "Running-median window, bins")
      ->capture_default_str()
      ->check(between(2, 250000));
}

void add_backend_flags(CLI::App& app, SearchFlags& flags) {
  app.add_option("--backend", flags.backend, "auto takes opencl on a GPU and cpu without one")
      ->capture_default_str()
      ->check(CLI::IsMember({"auto", "opencl", "clfft", "cpu"}));
  app.add_option("--threads", flags.threads, "CPU threads [all cores]")->check(CLI::Range(0, 1024));
  app.add_option("-D,--device", flags.device, "OpenCL device number; GPUs come first [best]");
}

void add_search_flags(CLI::App& app, SearchFlags& flags) {
  app.add_option("-i,--input-file", flags.inputs, "Time series; may repeat")->allow_extra_args(false);
  app.add_option("-o,--output-file", flags.outputs, "Result; the n-th belongs to the n-th -i")
      ->allow_extra_args(false);
  app.add_option("-t,--template-bank-file", flags.bank, "Templates: period (s), radius (lt-s), phase (rad)");
  app.add_option("-l,--zaplist-file", flags.zap_list, "Interference bands: low and high frequency (Hz)");
  app.add_option("-c,--checkpoint-file", flags.checkpoint, "Where progress is saved and resumed from");
  add_setting_flags(app, flags.settings);
  app.add_flag("-W,--whitening")->description("Whiten and zap (always on)");
  app.add_flag("--exact-scores", flags.exact_scores,
               "Write sigma and score in full, so that the results of a bank's slices merge exactly");
  app.add_flag("-z,--debug", flags.debug, "Log the header and thresholds");
  add_backend_flags(app, flags);
  app.add_option("--device-memory", flags.device_memory_mb,
                 "The most to use, in MB [512, or what one template needs]")
      ->check(CLI::PositiveNumber);
  app.add_flag("--small-batches", flags.small_batches, "Spare a shaky GPU: short launches and little memory");
  app.add_option("--checkpoint-interval", flags.checkpoint_interval_s, "Seconds between checkpoints")
      ->capture_default_str()
      ->check(between(0, 1e6));
}

void require_complete(const SearchFlags& flags) {
  if (flags.inputs.empty()) throw Error(ExitCode::usage, "no time series: give -i FILE, or see --help");
  if (flags.bank.empty()) throw Error(ExitCode::usage, "no template bank: give -t FILE");
  if (flags.outputs.size() != flags.inputs.size()) {
    throw Error(ExitCode::usage, "each -i needs its own -o, but there are {} of -i and {} of -o",
                flags.inputs.size(), flags.outputs.size());
  }
}

SearchFlags parse_search_flags(std::string_view command_line) {
  const auto words = split_words(command_line, " \t\r\n");
  SearchFlags flags;
  CLI::App parser;
  add_search_flags(parser, flags);
  try {
    parser.parse(std::vector<std::string>(words.rbegin(), words.rend()));  // CLI11 takes them last first.
    require_complete(flags);
  } catch (const std::runtime_error& error) {
    throw Error(ExitCode::bad_input, "its command line is not a search: {}", printable(error.what()));
  }
  return flags;
}

std::vector<std::string> to_arguments(const SearchSettings& settings) {
  return {"-f", fmt::format("{}", settings.max_frequency_hz), "-A", fmt::format("{}", settings.false_alarm),
          "-P", fmt::format("{}", settings.padding),          "-B", fmt::format("{}", settings.window_bins)};
}

std::vector<std::string> to_arguments(const SearchFlags& flags) {
  auto arguments = to_arguments(flags.settings);
  const auto add = [&](const char* flag, const auto& value) {
    const auto word = fmt::format("{}", value);
    if (!word.empty()) arguments.insert(arguments.end(), {flag, word});
  };
  for (const auto& input : flags.inputs) add("-i", input);
  for (const auto& output : flags.outputs) add("-o", output);
  add("-t", flags.bank);
  add("-l", flags.zap_list);
  add("-c", flags.checkpoint);
  add("--backend", flags.backend);
  add("--threads", flags.threads);
  add("--checkpoint-interval", flags.checkpoint_interval_s);
  if (flags.device) add("-D", *flags.device);
  if (flags.device_memory_mb) add("--device-memory", *flags.device_memory_mb);
  if (flags.exact_scores) arguments.emplace_back("--exact-scores");
  if (flags.small_batches) arguments.emplace_back("--small-batches");
  if (flags.debug) arguments.emplace_back("-z");
  return arguments;
}

}  // namespace pulsegrid
