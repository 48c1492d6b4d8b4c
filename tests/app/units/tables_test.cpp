// Banks and zap lists, as people save them.

#include "app/io/zap_file.hpp"
#include "common/bank_file.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

TEST(Tables, ABankReadsTheSameHoweverItIsSaved) {
  const ScratchFolder folder;
  for (const char* text : {
           "1000 0.5 1.25\n2000 0 -3\n",
           "1000 0.5 1.25\n2000 0 -3",
           "1000 0.5 1.25\r\n2000 0 -3\r\n",
           "1000 0.5 1.25\r2000 0 -3\r",
           "\uFEFF1000\t0.5\t1.25\n\n  2000   0   -3  \n\n",
           "1.0E+03 .5 +1.25\n2e3 0. -3.000\n",
           "# Random bank\n% P tau psi\n1000 0.5 1.25 # the best\n2000 0 -3\n",
           "Orbits for beam 3\n\nperiod,radius,phase\n1000,0.5,1.25\n,,\n2000, 0, -3\n",
           "\"P (s)\";\"a sin i\";\"psi0\"\n\"1000\";\"0.5\";\"1.25\"\n2000;0;-3;\n",
       }) {
    EXPECT_THAT(read_bank(folder.write("bank", text)),
                ElementsAre(Orbit{1000, 0.5, 1.25}, Orbit{2000, 0, -3}))
        << text;
  }
}

TEST(Tables, WhatCouldBeMisreadIsRefusedWithItsLine) {
  const ScratchFolder folder;
  const std::pair<std::string, const char*> texts_and_complaints[] = {
      {"1000 0,5 1,25\n", "line 1: expected 3 columns (period, radius, phase) but found 5; write numbers"},
      {"1,000 0.5 1.25\n", "line 1: expected 3 columns"},
      {"1000 0.5 1\r\n\r\n2000 0.5\r\n", "line 3: expected 3 columns"},
      {"1O00 0.5 1\n2000 0.5 1\n", "line 1: the period \"1O00\""},
      {"1000s 0.5s 1rad\n2000 0.5 1\n", "line 1: the period \"1000s\""},
      {"1000 0.5 1\nperiod radius phase\n", "line 2: the period \"period\""},
      {"period,radius,phase\nn/a,0.5,1\n2000,0.5,1\n", "line 2: the period \"n/a\""},
      {"about 1000 0.5 1\n2000 0.5 1\n", "line 1: expected 3 columns"},
      {"1000,0.5,1\n#DIV/0!,0.5,1\n", "line 2: the period \"#DIV/0!\""},
      {"Period (s),Phase,Radius\n1000,1,0.5\n",
       "line 1: the columns must be in the order period, radius, phase"},
      {"period radius phase\n", "no rows of numbers"},
      {std::string{'\xFF', '\xFE', '1', '\0'}, "line 1: this is not plain text"},
  };
  for (const auto& [text, complaint] : texts_and_complaints) {
    const auto path = folder.write("bank", text);
    EXPECT_THAT(error_message(ExitCode::bad_input, [&] { read_bank(path); }), HasSubstr(complaint));
  }
}

TEST(Tables, AWrittenBankReadsBackExactly) {
  const ScratchFolder folder;
  const std::vector<Orbit> bank{{1046.6F, 0.0547F, 4.48F}, {660.1F, 0.00012345F, 0.1F}};
  write_bank(folder / "bank", bank);
  EXPECT_EQ(read_bank(folder / "bank"), bank);
}

TEST(Tables, AZapListKeepsItsOrderAndALastLineWithoutANewline) {
  const ScratchFolder folder;
  EXPECT_THAT(read_zap_list(folder.write("zap", "low,high\r\n99.5,100.5\r\n50 50")),
              ElementsAre(FieldsAre(99.5, 100.5), FieldsAre(50, 50)));
  EXPECT_THAT(read_zap_list(folder.write("zap", "# A quiet site\n")), testing::IsEmpty());
}

}  // namespace
}  // namespace pulsegrid::test
