#pragma once

#include "common/search/bank_file.hpp"
#include "server-stub/submission/search.hpp"

namespace pulsegrid::server {

/// Files as the admin has them.
struct Inputs {
  std::vector<std::string> series;
  std::string bank;
  std::optional<BankLayout> bank_layout;
  std::string zap_list;     ///< Empty for none.
  std::string zap_dialect;  ///< Empty if its contents tell.
  SearchSettings settings;
};

/// Has the programs that will read them check every input, and only then copies them into the project.
Search take_in(const Project& project, const Inputs& inputs);

/// Stores a bank, or a slice of one, in a form that reads back exactly.
InputFile store_bank(const Project& project, std::span<const Orbit> bank);

}  // namespace pulsegrid::server
