#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "app/filterbank/filterbank_file.hpp"
#include "app/io/checkpoint_file.hpp"
#include "app/io/inf_file.hpp"
#include "app/io/zap_file.hpp"
#include "common/error.hpp"
#include "common/hash.hpp"
#include "common/protocol/account.hpp"
#include "common/protocol/master_page.hpp"
#include "common/protocol/scheduler.hpp"
#include "common/protocol/upload.hpp"
#include "common/search/bank_file.hpp"
#include "common/text.hpp"
#include "tests/fuzz/seeds.hpp"

namespace pulsegrid::fuzz {
namespace {

using std::filesystem::path;

void promise(bool kept, const std::string& what) {
  if (!kept) throw std::logic_error("broken promise: " + what);
}

/// For a step that must not refuse its input, such as reading what we wrote.
auto surely(const auto& step) {
  try {
    return step();
  } catch (const Error& error) {
    throw std::logic_error(std::string("wrongly refused: ") + error.what());
  }
}

std::size_t take_variant(std::string_view& input, std::size_t count) {
  if (input.empty()) return 0;
  return static_cast<unsigned char>(std::exchange(input, input.substr(1)).front()) % count;
}

path saved(const path& file, std::string_view input) {
  std::ofstream(file, std::ios::binary) << input;
  return file;
}

/// One trip through the writer may tidy a message; a second must change nothing.
void check_round_trip(std::string_view input, const auto& parse, const auto& format) {
  const std::string first = format(parse(input));
  const auto tidy = surely([&] { return parse(first); });
  promise(surely([&] { return parse(format(tidy)); }) == tidy, "it reads back as it was written");
}

void check_series(const path& file) {
  const Series series = read_series(file);
  promise(series.samples.size() == series.header.samples, "the header counts the samples");
  promise(surely([&] { return read_series_header(file); }).samples == series.header.samples,
          "the header alone says the same");
  promise(std::ranges::all_of(series.samples, [](float sample) { return std::isfinite(sample); }),
          "samples are finite");
  promise(series.header.source == printable(series.header.source), "the source's name is printable");
}

void parse_series(std::string_view input, const path& folder) {
  const char* const name = series_names[take_variant(input, std::size(series_names))];
  check_series(saved(folder / name, input));
}

void parse_filterbank(std::string_view input, const path& folder) {
  const FilterbankFile file(saved(folder / "input.fil", input));
  promise(file.header().bytes + file.spectra() * file.spectrum_bytes() == input.size(),
          "header and spectra make up the file");
  std::string buffer;
  std::vector<float> powers(file.header().spectrum_values());
  file.unpack(surely([&] { return file.read(file.spectra() - 1, 1, buffer); }), powers);
}

void parse_presto(std::string_view input, const path& folder) {
  const InfFile inf = parse_inf(input);
  if (inf.header.samples > 4096) return;
  saved(folder / "input.dat", std::string(sizeof(float) * inf.header.samples, '?'));
  surely([&] { check_series(saved(folder / "input.inf", input)); });
}

void parse_bank(std::string_view input, const path& folder) {
  constexpr std::array<std::optional<BankLayout>, 3> layouts{BankLayout::brp, BankLayout::omega, {}};
  const auto layout = layouts[take_variant(input, layouts.size())];
  const auto bank = read_bank(saved(folder / "input.bank", input), layout);
  write_bank(folder / "again.bank", bank);
  promise(surely([&] { return read_bank(folder / "again.bank"); }).size() == bank.size(),
          "the app takes every template that the tool does");
}

void parse_zap(std::string_view input, const path& folder) {
  constexpr std::array<std::optional<ZapDialect>, 5> dialects{
      ZapDialect::brp, ZapDialect::presto, ZapDialect::peasoup, ZapDialect::birds, {}};
  const auto dialect = dialects[take_variant(input, dialects.size())];
  const auto bands = read_zap_list(saved(folder / "input.zaplist", input), dialect);
  if (bands.size() > 1000) return;
  write_zap_list(folder / "again.zap", bands);
  const auto same = [](const Band& a, const Band& b) {
    return a.low_hz == b.low_hz && a.high_hz == b.high_hz;
  };
  promise(std::ranges::equal(surely([&] { return read_zap_list(folder / "again.zap"); }), bands, same),
          "it reads back as it was written");
}

void parse_checkpoint(std::string_view input, const path& folder) {
  // No mutation would get past the checksum, so one variant is given a true one.
  const bool is_body = take_variant(input, 2) == 1;
  const auto first_line = is_body ? fmt::format("pulsegrid-checkpoint 1 {}\n", sha256_hex(input)) : "";
  const auto checkpoint =
      CheckpointFile(saved(folder / "input", first_line + std::string(input))).load("seed");
  if (!checkpoint) throw Error(ExitCode::bad_input, "passed over");
  for (const Hit& hit : checkpoint->hits)
    promise(std::isfinite(hit.sum) && hit.level < PerLevel<float>().size(), "hits are possible ones");
}

void parse_result_text(std::string_view input, const path& /*folder*/) {
  check_round_trip(
      input, [](std::string_view text) { return parse_result(text, "result").rows; },
      [](const std::vector<ResultRow>& rows) {
        return format_result({{}, rows}, true);
      });
}

void parse_scheduler(std::string_view input, const path& /*folder*/) {
  using namespace protocol;
  switch (take_variant(input, 6)) {
    case 0:
      return check_round_trip(input, parse_scheduler_request, format_scheduler_request);
    case 1:
      return check_round_trip(input, parse_scheduler_reply, format_scheduler_reply);
    case 2:
      return promise(parse_master_page(input).size() <= 16, "the schedulers are few");
    case 3:
      return check_round_trip(input, parse_project_config, format_project_config);
    case 4:
      return check_round_trip(input, parse_account_reply, format_account_reply);
    default:
      return check_round_trip(input, parse_account_query, format_account_query);
  }
}

void parse_upload(std::string_view input, const path& /*folder*/) {
  using namespace protocol;
  if (take_variant(input, 2) == 0)
    return check_round_trip(input, parse_upload_request, format_upload_request);
  check_round_trip(input, parse_upload_reply, format_upload_reply);
}

constexpr std::array<Target, 9> all_targets{{{"series", parse_series, series_seeds},
                                             {"filterbank", parse_filterbank, filterbank_seeds},
                                             {"inf", parse_presto, inf_seeds},
                                             {"bank", parse_bank, bank_seeds},
                                             {"zap", parse_zap, zap_seeds},
                                             {"checkpoint", parse_checkpoint, checkpoint_seeds},
                                             {"result", parse_result_text, result_seeds},
                                             {"scheduler", parse_scheduler, scheduler_seeds},
                                             {"upload", parse_upload, upload_seeds}}};

}  // namespace

std::span<const Target> targets() { return all_targets; }

bool try_input(const Target& target, std::string_view input, const path& folder) {
  try {
    target.parse(input, folder);
    return true;
  } catch (const Error& error) {
    promise(error.code() == ExitCode::bad_input || error.code() == ExitCode::usage, "the input is blamed");
    promise(printable(error.what()) == error.what(), "complaints are printable: " + printable(error.what()));
    return false;
  }
}

}  // namespace pulsegrid::fuzz
