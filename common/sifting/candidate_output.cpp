#include "common/sifting/candidate_output.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "common/text.hpp"

namespace pulsegrid {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SeriesPower, dispersion_measure, power)

namespace {

template <typename SomeCandidate, typename Visit>
void for_each_field(SomeCandidate& candidate, Visit visit) {
  visit("frequency_hz", candidate.frequency_hz);
  visit("significance", candidate.significance);
  visit("is_significant", candidate.is_significant);
  visit("log_false_alarm", candidate.log_false_alarm);
  visit("power", candidate.power);
  visit("harmonics", candidate.best.harmonics);
  visit("summed_frequency_hz", candidate.best.frequency_hz);
  visit("period_s", candidate.best.period_s);
  visit("radius_lt_s", candidate.best.radius_lt_s);
  visit("phase_rad", candidate.best.phase_rad);
  visit("score", candidate.best.score);
  visit("sigma", candidate.best.sigma);
  visit("dispersion_measure", candidate.dispersion_measure);
  visit("dm_curve", candidate.dm_curve);
  visit("detections", candidate.detections);
  visit("flags", candidate.flags);
}

}  // namespace

std::string candidate_table_row(std::size_t rank, const Candidate& candidate, std::string_view series,
                                std::string_view note) {
  auto notes = candidate.flags;
  if (!candidate.is_significant) notes.emplace_back("not significant");
  if (!note.empty()) notes.emplace_back(note);
  const ResultRow& row = candidate.best;
  const auto orbit = row.radius_lt_s == 0 ? fmt::format("{:>9}{:28}", "none", "")
                                          : fmt::format("{:9.1f}  {:13.6f}  {:11.4f}", row.period_s,
                                                        row.radius_lt_s, row.phase_rad);
  return fmt::format("{:4}  {:14.6f}  {:6.1f}  {:9.1f}  {:9}  {:7.2f}  {}  {}{}", rank,
                     candidate.frequency_hz, candidate.significance, candidate.power, row.harmonics,
                     candidate.dispersion_measure, orbit, printable(series),
                     notes.empty() ? "" : fmt::format(" ({})", fmt::join(notes, ", ")));
}

void to_json(nlohmann::json& json, const Candidate& candidate) {
  for_each_field(candidate, [&](const char* name, const auto& field) { json[name] = field; });
}

void from_json(const nlohmann::json& json, Candidate& candidate) {
  for_each_field(candidate, [&](const char* name, auto& field) { json.at(name).get_to(field); });
}

}  // namespace pulsegrid
