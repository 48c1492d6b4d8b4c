// libFuzzer's entry points. PULSEGRID_FUZZ names the target; without it, the program lists them.

#include <spdlog/spdlog.h>

#include <cstdlib>
#include <fstream>

#include "tests/fuzz/targets.hpp"

namespace {

const pulsegrid::fuzz::Target* chosen = nullptr;
std::filesystem::path scratch;

}  // namespace

/// Adds the seeds to the folder "corpus".
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* const name = std::getenv("PULSEGRID_FUZZ");
  for (const auto& target : pulsegrid::fuzz::targets()) {
    if (name == nullptr) fmt::print("{}\n", target.name);
    if (name != nullptr && name == target.name) chosen = &target;
  }
  if (chosen == nullptr) std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
  spdlog::set_level(spdlog::level::off);
  scratch = std::filesystem::temp_directory_path() / fmt::format("pulsegrid-fuzz-{}", name);
  std::filesystem::create_directories(scratch);
  std::filesystem::create_directories("corpus");
  for (int number = 0; const auto& seed : chosen->seeds(scratch))
    std::ofstream(fmt::format("corpus/seed-{}", number++), std::ios::binary) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t count) {
  try_input(*chosen, {bytes, count}, scratch);
  return 0;
}
