#include "common/files.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::fuzz {
namespace {

TEST(Fuzzing, EverySeedIsAccepted) {
  const test::ScratchFolder folder;
  for (const Target& target : targets()) {
    for (const auto& seed : target.seeds(folder.path()))
      EXPECT_NO_THROW(target.parse(seed, folder.path())) << target.name << ": " << seed;
  }
}

TEST(Fuzzing, SeedsThatAreCutShortBreakNoPromise) {
  const test::ScratchFolder folder;
  for (const Target& target : targets()) {
    for (const auto& seed : target.seeds(folder.path())) {
      for (std::size_t length = 0; length < seed.size(); length += 1 + seed.size() / 16)
        EXPECT_NO_THROW(try_input(target, seed.substr(0, length), folder.path())) << target.name << length;
    }
  }
}

/// Each file is named after its target, as in "bank-too-fast".
TEST(Fuzzing, InputsThatOnceShowedAFaultBreakNoPromise) {
  const test::ScratchFolder folder;
  for (const auto& file : std::filesystem::directory_iterator(PULSEGRID_FOUND_INPUTS)) {
    const std::string name = file.path().filename();
    const auto target = std::ranges::find(targets(), name.substr(0, name.find('-')), &Target::name);
    ASSERT_NE(target, targets().end()) << name;
    EXPECT_NO_THROW(try_input(*target, read_file(file, 1 << 20), folder.path())) << name;
  }
}

}  // namespace
}  // namespace pulsegrid::fuzz
