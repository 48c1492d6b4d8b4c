#pragma once

// Whether a result's template is in a bank, without reading the bank.

#include <map>
#include <span>

#include "common/search/orbit.hpp"
#include "common/search/result_file.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

/// Sorted hashes of a bank's templates, as a result file prints them.
using TemplateKeys = std::vector<std::uint64_t>;

TemplateKeys make_template_keys(std::span<const Orbit> bank);

bool has_template(const TemplateKeys& keys, const ResultRow& row);

/// The keys of the banks in use, in a bounded amount of memory.
class TemplateIndex {
 public:
  /// The answer lasts until the next call.
  const TemplateKeys& keys_of(Database& database, Id bank_id);

 private:
  std::map<Id, TemplateKeys> banks_;
  std::size_t bytes_ = 0;
};

}  // namespace pulsegrid::server
