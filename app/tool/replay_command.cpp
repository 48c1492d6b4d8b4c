#include "app/tool/commands.hpp"

namespace pulsegrid {

void define_replay(CLI::App& /*app*/) {}

}  // namespace pulsegrid
