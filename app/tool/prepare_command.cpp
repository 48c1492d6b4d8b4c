#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "app/filterbank/dedisperse.hpp"
#include "app/filterbank/filterbank_flags.hpp"
#include "app/io/list_flags.hpp"
#include "app/io/zap_file.hpp"
#include "app/tool/commands.hpp"
#include "app/tool/progress_bar.hpp"
#include "common/files.hpp"
#include "common/json_text.hpp"
#include "common/search/bank_file.hpp"
#include "common/stop_signals.hpp"

namespace pulsegrid {
namespace {

struct PrepareFlags {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path folder;
  ListFlags lists;
  FilterbankFlags filterbank;
  unsigned threads = available_cores();
  bool float32 = false;
  bool json = false;
};

/// One input and the series that come of it.
struct PreparedInput {
  std::filesystem::path path;
  std::vector<DmTrial> plan;  ///< Empty unless it is a filterbank.
  std::vector<std::pair<std::filesystem::path, SeriesHeader>> series;
};

PreparedInput plan_input(const std::filesystem::path& path, const PrepareFlags& flags) {
  PreparedInput input{path};
  if (!is_filterbank(path)) {
    const auto copy = flags.folder / path.filename().replace_extension(".tim");
    input.series.emplace_back(is_presto_pair(path) ? copy : path, read_series_header(path));
    return input;
  }
  const FilterbankFile file(path);
  input.plan = plan_dms(file, flags.filterbank.range);
  for (const DmTrial& trial : input.plan)
    input.series.emplace_back(flags.folder / series_name(file, trial), series_header(file, trial));
  return input;
}

/// All that `prepare` will do, worked out and checked before anything is written.
class Preparation {
 public:
  explicit Preparation(const PrepareFlags& flags) : flags_(flags), bank_(flags.lists.read_templates()) {
    for (const auto& path : flags.inputs) inputs_.push_back(plan_input(path, flags));
    read_bands();
    if (!flags.lists.bank.empty()) bank_path_ = copy_of(flags.lists.bank, ".brp.bank");
    if (!flags.lists.zap.empty()) zap_path_ = copy_of(flags.lists.zap, ".brp.zap");
    require_distinct_outputs();
  }

  void write() const {
    make_folders(flags_.folder);
    require_room();
    if (!bank_path_.empty()) write_bank(bank_path_, bank_);
    if (!zap_path_.empty()) write_zap_list(zap_path_, bands_);
    for (const PreparedInput& input : inputs_) input.plan.empty() ? convert(input) : dedisperse_input(input);
  }

  void print_json() const {
    using Json = nlohmann::ordered_json;
    const auto name_or_null = [](const std::filesystem::path& path) {
      return path.empty() ? Json() : Json(path.string());
    };
    Json all = Json::array();
    for (const PreparedInput& input : inputs_) {
      for (const auto& [path, header] : input.series) {
        all.push_back({{"file", path.string()},
                       {"input", input.path.string()},
                       {"dm", header.has_dispersion_measure ? Json(header.dispersion_measure) : Json()},
                       {"samples", header.samples},
                       {"sample_time_s", header.sample_time_s}});
      }
    }
    const Json report{{"series", all}, {"bank", name_or_null(bank_path_)}, {"zap", name_or_null(zap_path_)}};
    fmt::print("{}", json_text(report, JsonStyle::one_line));
  }

  void print_text() const {
    for (const auto& [path, plan, series] : inputs_) {
      const std::string first = series.front().first.string();
      if (series.size() > 1) {
        fmt::print("{}: {} series, {} to {}\n", path.string(), series.size(), first,
                   series.back().first.string());
      } else {
        fmt::print("{}: {}\n", path.string(), first == path ? "ready as it is" : first);
      }
    }
    if (!bank_path_.empty())
      fmt::print("{}: {} templates in {}\n", flags_.lists.bank, bank_.size(), bank_path_.string());
    if (!zap_path_.empty())
      fmt::print("{}: {} bands in {}\n", flags_.lists.zap, bands_.size(), zap_path_.string());
  }

 private:
  [[nodiscard]] std::filesystem::path copy_of(const std::filesystem::path& list, const char* ending) const {
    return flags_.folder / (list.stem().string() + ending);
  }

  /// One list serves all the series, so with series in both frames it needs the bands of both.
  void read_bands() {
    const auto barycentric = static_cast<std::size_t>(std::ranges::count_if(
        inputs_, [](const PreparedInput& input) { return input.series[0].second.barycentric; }));
    bands_ = flags_.lists.read_bands(barycentric > 0);
    if (barycentric == 0 || barycentric == inputs_.size()) return;
    std::ranges::transform(bands_, flags_.lists.read_bands(false), bands_.begin(),
                           [](const Band& a, const Band& b) {
                             return Band{std::min(a.low_hz, b.low_hz), std::max(a.high_hz, b.high_hz)};
                           });
  }

  void require_distinct_outputs() const {
    std::map<std::filesystem::path, std::filesystem::path> sources;
    const auto claim = [&](const std::filesystem::path& path, const std::filesystem::path& source) {
      if (path.empty()) return;
      const auto [place, is_new] =
          sources.emplace(std::filesystem::weakly_canonical(std::filesystem::absolute(path)), source);
      if (is_new) return;
      throw Error(ExitCode::usage, "{} and {} would both be {}; prepare them into different folders",
                  place->second.string(), source.string(), path.string());
    };
    for (const auto& path : flags_.inputs) claim(path, path);
    claim(flags_.lists.bank, flags_.lists.bank);
    claim(flags_.lists.zap, flags_.lists.zap);
    claim(bank_path_, flags_.lists.bank);
    claim(zap_path_, flags_.lists.zap);
    for (const PreparedInput& input : inputs_) {
      for (const auto& [path, header] : input.series) {
        if (path != input.path) claim(path, input.path);
      }
    }
  }

  void require_room() const {
    std::uintmax_t bytes = 0;
    for (const PreparedInput& input : inputs_) {
      for (const auto& [path, header] : input.series) bytes += path == input.path ? 0 : header.samples;
    }
    if (const auto room = std::filesystem::space(flags_.folder).available; bytes > room) {
      throw Error(ExitCode::cannot_write, "{}: the series take at least {} MB, but only {} MB are free",
                  flags_.folder.string(), bytes / 1'000'000, room / 1'000'000);
    }
  }

  void convert(const PreparedInput& input) const {
    const Series series = read_series(input.path);
    const auto& output = input.series[0].first;
    if (output == input.path) return;
    (flags_.float32 ? write_series : write_compact_series)(output, series.header, series.samples);
  }

  void dedisperse_input(const PreparedInput& input) const {
    const FilterbankFile file(input.path);
    catch_stop_signals();
    const auto shown_as = [&](const char* label, const auto& step) {
      ProgressBar bar(label);
      return step(FilterbankJob{flags_.threads, [&](double done) { bar.show(done); }, stop_was_requested});
    };
    const Mask mask =
        shown_as("Masking", [&](const auto& job) { return make_mask(file, flags_.filterbank.masking, job); });
    spdlog::info("{}: masked {:.2f}% ({} of {} channels, {} bursts); dedispersing at {} DMs up to {}",
                 input.path.string(), 100 * mask.masked_fraction(file.spectra()), mask.bad_channels(),
                 file.channels(), mask.bursts.size(), input.plan.size(), input.plan.back().dm);
    shown_as("Dedispersing",
             [&](const auto& job) { dedisperse_to_files(file, mask, input.plan, flags_.folder, job); });
  }

  const PrepareFlags& flags_;
  std::vector<Orbit> bank_;
  std::vector<Band> bands_;
  std::vector<PreparedInput> inputs_;
  std::filesystem::path bank_path_, zap_path_;
};

void prepare_command(const PrepareFlags& flags) {
  if (flags.inputs.empty() && flags.lists.bank.empty() && flags.lists.zap.empty()) {
    throw Error(ExitCode::usage, "give a file to prepare, a --bank or a --zap list");
  }
  const Preparation preparation(flags);
  preparation.write();
  flags.json ? preparation.print_json() : preparation.print_text();
}

}  // namespace

void define_prepare(CLI::App& app) {
  const auto flags = std::make_shared<PrepareFlags>();
  CLI::App& command =
      *app.add_subcommand("prepare", "Turn files into the series and lists that work units carry");
  command.add_option("files", flags->inputs, "Filterbanks, PRESTO .dat files, or series to check")
      ->type_name("FILE");
  command.add_option("--out", flags->folder, "The folder to write into")->required()->type_name("DIR");
  command.add_flag("--json", flags->json, "List the files as JSON");
  command.add_flag("--float32", flags->float32, "Keep a .dat's floats, rather than round them to fewer bits");
  command.add_option("--threads", flags->threads, "All cores unless given")->check(CLI::Range(1, 256));
  add_list_flags(command, flags->lists);
  add_filterbank_flags(command, flags->filterbank);
  command.footer("Example:\n  pulsegrid prepare beam3.fil --dm-max 300 --zap site.birds --out beam3");
  command.callback([flags] { prepare_command(*flags); });
}

}  // namespace pulsegrid
