#pragma once

// What `pulsegrid bank` prints.

#include <optional>
#include <string>

#include "app/bank/bank.hpp"
#include "app/bank/search_cost.hpp"

namespace pulsegrid {

struct TimedSearch {
  std::uint32_t samples = 0;
  double padding = 0;
  SearchCost cost;
};

struct BankSummary {
  BankRequest request;
  std::string file;                    ///< Empty for an estimate.
  double templates = 0;                ///< An estimate may be beyond any integer.
  std::optional<double> build_time_s;  ///< Empty unless the bank was built now.
  std::optional<Coverage> coverage;
  std::optional<TimedSearch> search;
};

std::string bank_text(const BankSummary& summary);
std::string bank_json(const BankSummary& summary);

}  // namespace pulsegrid
