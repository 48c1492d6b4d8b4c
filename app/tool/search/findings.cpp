#include "app/tool/search/findings.hpp"

#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/json_text.hpp"
#include "common/sifting/candidate_output.hpp"
#include "common/wording.hpp"

namespace pulsegrid {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchSettings, max_frequency_hz, false_alarm, padding, window_bins)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchDone, files, series, duration_s, min_dm, max_dm, masked,
                                   min_frequency_hz, max_frequency_hz, settings, bank, templates, orbits,
                                   zap_list, folder)

namespace {

constexpr int findings_format = 1;
constexpr const char* findings_name = "search.json";
constexpr std::size_t max_findings_bytes = 64 << 20;

Findings parse_findings(const nlohmann::json& json) {
  Findings findings{.searches = json.at("searches")};
  for (const auto& entry : json.at("candidates")) {
    findings.candidates.push_back({entry, entry.at("search"), entry.at("file"), entry.at("sample_time_s")});
    std::ignore = json.at("searches").at(findings.candidates.back().search);
  }
  return findings;
}

}  // namespace

std::string name_files(const std::vector<std::string>& paths) {
  if (paths.empty()) return "No file";
  const auto others = paths.size() > 1 ? " and " + counted(std::ssize(paths) - 1, "other") : "";
  return std::filesystem::path(paths.front()).filename().string() + others;
}

std::vector<std::pair<std::string, std::string>> describe_search(const SearchDone& search) {
  const auto dms = search.min_dm == search.max_dm ? fmt::format("{:g}", search.min_dm)
                                                  : fmt::format("{:g} to {:g}", search.min_dm, search.max_dm);
  return {
      {"series", fmt::format("{} of {:.2f} s, at DM {}", search.series, search.duration_s, dms)},
      {"spins", fmt::format("{:.3g} to {:.4g} Hz, in sums of up to 16 harmonics", search.min_frequency_hz,
                            search.max_frequency_hz)},
      {"bank",
       fmt::format("{} {}", counted(static_cast<std::int64_t>(search.templates), "template"), search.orbits)},
      {"spectrum", fmt::format("padded by {:g}, whitened over {} bins, {} zap list", search.settings.padding,
                               search.settings.window_bins, search.zap_list.empty() ? "with no" : "with a")}};
}

std::string format_findings(const Findings& findings) {
  auto candidates = nlohmann::json::array();
  for (const FoundCandidate& found : findings.candidates) {
    candidates.emplace_back(found.candidate);
    candidates.back().update({{"rank", candidates.size()},
                              {"search", found.search},
                              {"file", found.file},
                              {"sample_time_s", found.sample_time_s}});
  }
  const nlohmann::json json{
      {"format", findings_format}, {"searches", findings.searches}, {"candidates", candidates}};
  return json_text(json);
}

void write_findings(const std::filesystem::path& folder, const Findings& findings) {
  write_file_atomically(folder / findings_name, format_findings(findings));
}

Findings read_findings(const std::filesystem::path& folder) {
  const std::string path = folder / findings_name;
  if (std::error_code unknown; !std::filesystem::exists(path, unknown)) {
    throw Error(ExitCode::bad_input, "{}: not the folder of a finished `pulsegrid search`, as it has no {}",
                folder.string(), findings_name);
  }
  try {
    const auto json = nlohmann::json::parse(read_file(path, max_findings_bytes));
    if (json.at("format").get<int>() != findings_format) {
      throw Error(ExitCode::bad_input, "{}: its format is {}, and this release reads {}", path,
                  json.at("format").get<int>(), findings_format);
    }
    return parse_findings(json);
  } catch (const nlohmann::json::exception& error) {
    throw Error(ExitCode::bad_input, "{}: {}", path, error.what());
  }
}

}  // namespace pulsegrid
