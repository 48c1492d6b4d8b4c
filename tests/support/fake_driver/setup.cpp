#include "tests/support/fake_driver/setup.hpp"

#include <nlohmann/json.hpp>

namespace pulsegrid::fake {

NLOHMANN_JSON_SERIALIZE_ENUM(Action, {{Action::segfault, "segfault"},
                                      {Action::segfault_in_thread, "segfault_in_thread"},
                                      {Action::abort, "abort"},
                                      {Action::exit, "exit"},
                                      {Action::hang, "hang"},
                                      {Action::fail, "fail"},
                                      {Action::lose_device, "lose_device"},
                                      {Action::skip, "skip"},
                                      {Action::scale, "scale"},
                                      {Action::delay, "delay"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Gpu, name, pci_bus, memory_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Fault, action, at, nth, lasting, processes, argument, status,
                                                factor, output, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Setup, vendor, version, gpus, faults, needed_variable,
                                                kernel_work_items)

std::string to_text(const Setup& setup) { return nlohmann::json(setup).dump(); }

Setup parse_setup(const std::string& text) { return nlohmann::json::parse(text).get<Setup>(); }

}  // namespace pulsegrid::fake
