#include "app/tool/commands.hpp"

namespace pulsegrid {

void define_prepare(CLI::App& /*app*/) {}

}  // namespace pulsegrid
