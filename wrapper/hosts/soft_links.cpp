#include "wrapper/hosts/soft_links.hpp"

#include <boinc/boinc_api.h>

#include <algorithm>
#include <filesystem>

namespace pulsegrid::wrapper {
namespace {

void resolve(std::string& name) {
  // The API reads the file's first line, which would be lost from a pipe.
  if (std::error_code unknown; !std::filesystem::is_regular_file(name, unknown)) return;
  if (std::string target; boinc_resolve_filename_s(name.c_str(), target) == 0) name = target;
}

}  // namespace

SearchFlags with_links_resolved(SearchFlags flags) {
  std::ranges::for_each(flags.inputs, resolve);
  std::ranges::for_each(flags.outputs, resolve);
  for (auto* name : {&flags.bank, &flags.zap_list, &flags.checkpoint}) resolve(*name);
  return flags;
}

}  // namespace pulsegrid::wrapper
