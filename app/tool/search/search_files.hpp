#pragma once

#include <string>
#include <vector>

#include "app/filterbank/filterbank_flags.hpp"
#include "app/io/list_flags.hpp"
#include "app/tool/search/findings.hpp"
#include "app/tool/search/plan.hpp"
#include "common/app_interface/search_flags.hpp"

namespace pulsegrid {

struct SearchRequest {
  std::vector<std::string> files;
  std::string folder = default_search_folder;
  ListFlags lists;
  FilterbankFlags filterbank;
  Wishes wishes;
  SearchFlags computing;  ///< Only its choice of backend, device and threads.
};

/// Plans and searches every file, saying on standard error what it searches. Run again, it resumes.
Findings search_files(const SearchRequest& request);

}  // namespace pulsegrid
