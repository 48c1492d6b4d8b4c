#include "app/tool/commands.hpp"

namespace pulsegrid {

void define_search(CLI::App& /*app*/) {}

}  // namespace pulsegrid
