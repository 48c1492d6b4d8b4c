#pragma once

// Sifted candidates as the tool and the server both print them.

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

#include "common/sifting/sifting.hpp"

namespace pulsegrid {

inline constexpr std::string_view candidate_table_heading =
    "Rank  Frequency (Hz)   Sigma      Power  Harmonics       DM  Orbit (s)  Radius (lt-s)  Phase (rad)  "
    "Series";

/// `note`, unless empty, joins the candidate's flags.
std::string candidate_table_row(std::size_t rank, const Candidate& candidate, std::string_view series,
                                std::string_view note = {});

/// All but `series`, which only the caller can name.
void to_json(nlohmann::json& json, const Candidate& candidate);
void from_json(const nlohmann::json& json, Candidate& candidate);

}  // namespace pulsegrid
