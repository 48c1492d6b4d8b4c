#include "app/tool/commands.hpp"

namespace pulsegrid {

void define_bank(CLI::App& /*app*/) {}

}  // namespace pulsegrid
