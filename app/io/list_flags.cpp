#include "app/io/list_flags.hpp"

#include <CLI/CLI.hpp>
#include <map>

#include "app/io/zap_file.hpp"
#include "common/search/bank_file.hpp"

namespace pulsegrid {
namespace {

const std::map<std::string, ZapDialect> zap_dialects{{"brp", ZapDialect::brp},
                                                     {"presto", ZapDialect::presto},
                                                     {"peasoup", ZapDialect::peasoup},
                                                     {"birds", ZapDialect::birds}};
const std::map<std::string, BankLayout> bank_layouts{{"brp", BankLayout::brp}, {"omega", BankLayout::omega}};

template <typename Choice>
std::optional<Choice> chosen(const std::map<std::string, Choice>& choices, const std::string& name) {
  return name.empty() ? std::nullopt : std::optional(choices.at(name));
}

}  // namespace

std::vector<Band> ListFlags::read_bands(bool barycentric_series) const {
  if (zap.empty()) return {};
  return read_zap_list(zap, chosen(zap_dialects, zap_dialect), barycentric_series);
}

std::vector<Orbit> ListFlags::read_templates() const {
  if (bank.empty()) return {};
  return read_bank(bank, chosen(bank_layouts, bank_layout));
}

void add_list_flags(CLI::App& command, ListFlags& flags) {
  CLI::Option* const zap =
      command.add_option("--zap", flags.zap, "A list of frequencies spoilt by interference")
          ->type_name("FILE");
  command
      .add_option("--zap-dialect", flags.zap_dialect,
                  "Where the file leaves it open: brp (low, high), presto (centre, full width), peasoup "
                  "(centre, half-width) or birds")
      ->transform(CLI::IsMember(zap_dialects, CLI::ignore_case))
      ->needs(zap);
  command.add_option("--bank", flags.bank, "The orbits to try")->type_name("FILE");
  add_bank_layout_flag(command, flags);
}

void add_bank_layout_flag(CLI::App& command, ListFlags& flags) {
  command
      .add_option("--bank-layout", flags.bank_layout,
                  "Where the file leaves it open: brp (period first) or omega (angular velocity first)")
      ->transform(CLI::IsMember(bank_layouts, CLI::ignore_case));
}

}  // namespace pulsegrid
