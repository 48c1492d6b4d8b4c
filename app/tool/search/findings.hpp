#pragma once

// What `pulsegrid search` did and found. It leaves this in its folder for `pulsegrid report`.

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "common/search/search_settings.hpp"
#include "common/sifting/sifting.hpp"

namespace pulsegrid {

inline constexpr const char* default_search_folder = "pulsegrid-out";

struct SearchDone {
  std::vector<std::string> files;
  std::size_t series = 0;
  double duration_s = 0;
  double min_dm = 0;
  double max_dm = 0;
  bool masked = true;
  double min_frequency_hz = 0;
  double max_frequency_hz = 0;
  SearchSettings settings;
  std::string bank;
  std::size_t templates = 0;
  std::string orbits;    ///< The bank, in words.
  std::string zap_list;  ///< Empty for none.
  std::string folder;    ///< Of its result files.
};

struct FoundCandidate {
  Candidate candidate;
  std::size_t search = 0;
  std::string file;
  double sample_time_s = 0;
};

struct Findings {
  std::vector<SearchDone> searches;
  std::vector<FoundCandidate> candidates;  ///< Ranked.
};

/// "beam.fil", or "a.dat and 3 others".
std::string name_files(const std::vector<std::string>& paths);

/// Pairs of a subject and a few words on it.
std::vector<std::pair<std::string, std::string>> describe_search(const SearchDone& search);

std::string format_findings(const Findings& findings);
void write_findings(const std::filesystem::path& folder, const Findings& findings);
Findings read_findings(const std::filesystem::path& folder);

}  // namespace pulsegrid
