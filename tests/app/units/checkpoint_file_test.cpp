#include "app/io/checkpoint_file.hpp"

#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

class SavedCheckpoints : public testing::Test {
 protected:
  SavedCheckpoints() {
    file_.save(older_);
    file_.save(newer_);
  }

  const Checkpoint older_{"ours", 3, {{17.123457F, 100, 0, 2}}};
  const Checkpoint newer_{"ours", 9, {{1e-30F, 5, 4, 8}, {3.4e38F, 1U << 27, 1, 0}}};
  ScratchFolder folder_;
  CheckpointFile file_{folder_ / "saved"};
};

TEST_F(SavedCheckpoints, TheNewestLoadsExactlyAndOnlyForItsFingerprint) {
  EXPECT_EQ(file_.load("ours"), newer_);
  EXPECT_EQ(file_.load("theirs"), std::nullopt);
}

TEST_F(SavedCheckpoints, AnyChangedByteOrTruncationFallsBackToTheOneBefore) {
  const std::string whole = folder_.read("saved");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    for (const auto& damaged : {changed, whole.substr(0, at)}) {
      folder_.write("saved", damaged);
      ASSERT_EQ(file_.load("ours"), older_) << damaged;
    }
  }
}

TEST_F(SavedCheckpoints, AnImpossibleHitIsDamageEvenUnderATrueChecksum) {
  for (const Hit& hit : {Hit{.sum = 1, .level = level_count}, Hit{.sum = -1}}) {
    file_.save({"ours", 10, {hit}});
    EXPECT_EQ(file_.load("ours"), newer_);
  }
}

TEST_F(SavedCheckpoints, ADamagedOneNeverDisplacesTheWholeOneBefore) {
  folder_.write("saved", "damaged");
  file_.save(newer_);
  folder_.write("saved", "damaged again");
  EXPECT_EQ(file_.load("ours"), older_);
}

TEST_F(SavedCheckpoints, RemovingLeavesNothing) {
  file_.remove();
  EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
}

}  // namespace
}  // namespace pulsegrid::test
