#include "common/hash.hpp"

#include "common/random.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

TEST(Hash, Sha256MatchesTheExamplesOfFips180) {
  EXPECT_EQ(sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(sha256_hex(std::string(1'000'000, 'a')),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

TEST(Hash, Md5MatchesTheExamplesOfRfc1321) {
  EXPECT_EQ(md5_hex(""), "d41d8cd98f00b204e9800998ecf8427e");
  EXPECT_EQ(md5_hex("message digest"), "f96b697d7cb7938d525a2f31aaf161d0");
}

TEST(Hash, HexKeepsZerosAndHighBytes) { EXPECT_EQ(to_hex({"\x00\x0A\xFF", 3}), "000aff"); }

TEST(Hash, RandomKeysAreHexAndDiffer) {
  EXPECT_THAT(random_hex(16), testing::MatchesRegex("[0-9a-f]{32}"));
  EXPECT_NE(random_hex(16), random_hex(16));
}

}  // namespace
}  // namespace pulsegrid::test
