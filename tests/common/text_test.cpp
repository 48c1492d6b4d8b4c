#include "common/text.hpp"

#include <cmath>

#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Text, TrimsOnlyTheEnds) {
  EXPECT_EQ(trim(" \t a b\r\n"), "a b");
  EXPECT_EQ(trim(" \n"), "");
}

TEST(Text, SplitsLinesAtEveryKindOfEnding) {
  EXPECT_THAT(split_lines("a\nb\r\nc\r\rd"), ElementsAre("a", "b", "c", "", "d"));
  EXPECT_THAT(split_lines("a\r\n"), ElementsAre("a"));
  EXPECT_THAT(split_lines(""), IsEmpty());
}

TEST(Text, SplitsWordsAtRunsOfSeparators) {
  EXPECT_THAT(split_words("  a\t b c "), ElementsAre("a", "b", "c"));
  EXPECT_THAT(split_words("a b;;c", ";"), ElementsAre("a b", "c"));
  EXPECT_THAT(split_words(" \t"), IsEmpty());
}

TEST(Text, ANumberMustBeTheWholeWord) {
  EXPECT_EQ(parse_number("-1.5E+3"), -1500);
  EXPECT_EQ(parse_number("+.25"), 0.25);
  EXPECT_TRUE(std::isnan(parse_number("nan").value()));
  for (const char* word : {"", "+", "+-1", "1,5", "1.5x", " 1", "0x10", "1e999"}) {
    EXPECT_EQ(parse_number(word), std::nullopt) << word;
  }
}

TEST(Text, ControlCharactersAreReplacedAndLettersKept) {
  EXPECT_EQ(printable("a\n\x1B[2J\x7F"), "a??[2J?");
  EXPECT_EQ(printable("\u009Bx"), "??x");
  EXPECT_EQ(printable("Ångström 5 µs"), "Ångström 5 µs");
}

}  // namespace
}  // namespace pulsegrid::test
