#include "common/search/result_file.hpp"

#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::HasSubstr;

const ResultFile example{{"made by hand"}, {{123.5, 600, 0.125, 1, 45.25, 17.5, 4}}};
constexpr std::string_view example_text =
    "% made by hand\n"
    "123.500000000000 600.000000000000 0.125000000000 1.000000000000 45.25 17.5 4\n"
    "%DONE%\n";

std::string parse_error(std::string_view text) {
  return error_message(ExitCode::bad_input, [&] { parse_result(text, "out.cand"); });
}

TEST(ResultFile, IsWrittenInBrp4sFormat) { EXPECT_EQ(format_result(example), example_text); }

TEST(ResultFile, IsReadWithAnyLineEndingsAndSpacing) {
  for (const std::string_view text :
       {example_text, {"%made by hand\r\n\r\n  123.5\t600 .125 1 4.525e1 17.5 4 \r\n%DONE%"}}) {
    const ResultFile result = parse_result(text, "out.cand");
    EXPECT_EQ(result.comments, example.comments);
    EXPECT_EQ(result.rows, example.rows);
  }
}

TEST(ResultFile, ACommentCannotAddLines) {
  const auto text = format_result({{"source\n1 1 1 1 1 1 1\n%DONE%"}, {}});
  EXPECT_THAT(parse_result(text, "out.cand").rows, testing::IsEmpty());
}

TEST(ResultFile, NoTruncationPassesForAResult) {
  for (std::size_t length = 0; length + 1 < example_text.size(); ++length) {
    EXPECT_THAT(parse_error(example_text.substr(0, length)), HasSubstr("out.cand")) << length;
  }
}

TEST(ResultFile, FaultsAreNamedWithTheirLine) {
  EXPECT_THAT(parse_error("%\n1 2 3\n%DONE%"), HasSubstr("line 2: a candidate has 7 columns, not 3"));
  EXPECT_THAT(parse_error("1 2 3 4 nan 6 1\n%DONE%"), HasSubstr("line 1: column 5"));
  EXPECT_THAT(parse_error("1 2 3 4 5 6 3\n%DONE%"), HasSubstr("line 1: the number of harmonics"));
  EXPECT_THAT(parse_error("%DONE%\n1 2 3 4 5 6 1"), HasSubstr("line 2: text after"));
  EXPECT_THAT(parse_error(format_result({{}, std::vector(101, example.rows[0])})),
              HasSubstr("line 101: more than 100"));
}

}  // namespace
}  // namespace pulsegrid::test
