#include "server-stub/validation/template_index.hpp"

#include <bit>
#include <cmath>

namespace pulsegrid::server {
namespace {

constexpr std::size_t max_index_bytes = 32 << 20;

/// The number that 12 decimals of it read back as. The product is exact: 24 bits times the 28 of 5^12.
double as_printed(float value) { return std::nearbyint(value * 1e12) / 1e12; }

/// Keys are stored, so this is SplitMix64's mixer and not std::hash, which may change.
std::uint64_t template_key(double period_s, double radius_lt_s, double phase_rad) {
  std::uint64_t key = 0;
  for (const double value : {period_s, radius_lt_s, phase_rad}) {
    key += 0x9e3779b97f4a7c15 + std::bit_cast<std::uint64_t>(value + 0.0);  // The sum makes -0 into 0.
    key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9;
    key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
    key ^= key >> 31;
  }
  return key;
}

}  // namespace

TemplateKeys make_template_keys(std::span<const Orbit> bank) {
  TemplateKeys keys;
  keys.reserve(bank.size());
  for (const auto& [period_s, radius_lt_s, phase_rad] : bank) {
    keys.push_back(template_key(as_printed(period_s), as_printed(radius_lt_s), as_printed(phase_rad)));
  }
  std::ranges::sort(keys);
  return keys;
}

bool has_template(const TemplateKeys& keys, const ResultRow& row) {
  return std::ranges::binary_search(keys, template_key(row.period_s, row.radius_lt_s, row.phase_rad));
}

const TemplateKeys& TemplateIndex::keys_of(Database& database, Id bank_id) {
  if (const auto found = banks_.find(bank_id); found != banks_.end()) return found->second;
  if (bytes_ > max_index_bytes) *this = {};
  auto keys = database.value<TemplateKeys>("SELECT template_keys FROM banks WHERE file_id = ?", bank_id);
  constexpr std::size_t node_bytes = 128;
  bytes_ += node_bytes + keys.size() * sizeof keys[0];
  return banks_[bank_id] = std::move(keys);
}

}  // namespace pulsegrid::server
