#include "app/tool/commands.hpp"

namespace pulsegrid {

void define_report(CLI::App& /*app*/) {}

}  // namespace pulsegrid
