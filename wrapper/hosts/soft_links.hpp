#pragma once

#include "common/app_interface/search_flags.hpp"

namespace pulsegrid::wrapper {

/// Replaces each name that is one of BOINC's soft links, a text file that names another, with its target.
SearchFlags with_links_resolved(SearchFlags flags);

}  // namespace pulsegrid::wrapper
