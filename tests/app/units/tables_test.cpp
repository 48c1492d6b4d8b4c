// Banks and zap lists, as people save them.

#include "app/io/zap_file.hpp"
#include "common/search/bank_file.hpp"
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
      {"1000 0,5 1,25\n", "line 1: write numbers with a decimal point"},
      {"1000,0.5,1.25,7\n", "line 1: expected 3 columns (period, radius, phase) but found 4"},
      {"0.0087 0.04 1\n",
       "line 1: 0.0087 is no period in seconds, but could be an angular velocity; `pulsegrid prepare"},
      {"1,000 0.5 1.25\n", "line 1: write numbers"},
      {"1000 0.5 1\r\n\r\n2000 0.5\r\n", "line 3: expected 3 columns"},
      {"1O00 0.5 1\n2000 0.5 1\n", "line 1: the period \"1O00\""},
      {"1000s 0.5s 1rad\n2000 0.5 1\n", "line 1: the period \"1000s\""},
      {"1000 0.5 1\nperiod radius phase\n", "line 2: the period \"period\""},
      {"period,radius,phase\nn/a,0.5,1\n2000,0.5,1\n", "line 2: the period \"n/a\""},
      {"about 1000 0.5 1\n2000 0.5 1\n", "line 1: the period \"about\""},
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

TEST(Tables, ABanksContentsSettleItsLayoutOrItIsAskedFor) {
  const ScratchFolder folder;
  const auto read = [&](const char* text) { return read_bank(folder.write("bank", text), std::nullopt); };
  for (const char* text : {"1000 0 0\n1000 0.5 1\n", "# TOBS (h): 0.5\n0 0 0\n0.006283185307 0.5 1\n",
                           "0,0,0,0,0\r\n0.006283185307,0.5,1,0,0,extra\r\n"}) {
    EXPECT_THAT(read(text), ElementsAre(no_orbit, Orbit{1000, 0.5, 1})) << text;
  }
  EXPECT_THAT(error_message(ExitCode::usage, [&] { read("3 0.01 1\n"); }), HasSubstr("--bank-layout"));
  EXPECT_EQ(read("period radius phase\n3 0.01 1\n")[0].period_s, 3);
  EXPECT_THAT(error_message(ExitCode::bad_input, [&] { read("0.006 0.5 1 2 0.3\n"); }),
              HasSubstr("eccentric (e = 0.3)"));
}

TEST(Tables, EachZapDialectGivesItsBands) {
  const ScratchFolder folder;
  const auto read = [&](const char* name, const char* text, std::optional<ZapDialect> dialect = {}) {
    return read_zap_list(folder.write(name, text), dialect);
  };
  EXPECT_THAT(read("a", "50 1\n", ZapDialect::presto), ElementsAre(FieldsAre(49.5, 50.5)));
  EXPECT_THAT(read("a", "50 1\n", ZapDialect::peasoup), ElementsAre(FieldsAre(49, 51)));
  EXPECT_THAT(read("a", "centre;half-width\r\n50;1\r\n"), ElementsAre(FieldsAre(49, 51)));
  EXPECT_THAT(read("a", "49 51\n"), ElementsAre(FieldsAre(49, 51)));
  EXPECT_THAT(
      read("a", "B 1000 1\n50 1\n"),
      ElementsAre(FieldsAre(testing::DoubleEq(999.397), testing::DoubleEq(1000.603)), FieldsAre(49.5, 50.5)));
  EXPECT_THAT(
      read("a.birds", "#Freq Width\n30 1 2\n50 1 2 1 0\n"),
      ElementsAre(FieldsAre(29.5, 30.5), FieldsAre(59.5, 60.5), FieldsAre(49.5, 50.5), FieldsAre(99, 101)));
  EXPECT_THAT(error_message(ExitCode::usage, [&] { read("a.zaplist", "50 1\n"); }),
              HasSubstr("--zap-dialect"));
  for (const auto& texts : {std::pair("P B1937+21 4\n", "no catalogue"),
                            {"60,0 0,05\n", "decimal point"},
                            {"1 1 1e9\n", "more than"}}) {
    EXPECT_THAT(error_message(ExitCode::bad_input, [&] { read("a.birds", texts.first); }),
                HasSubstr(texts.second));
  }
}

TEST(Tables, OtherToolsListsAreRead) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto lists = shared_folder() / "lists";
  EXPECT_EQ(read_bank(lists / "compact_30min.bank.txt", std::nullopt).size(), 10'000U);
  EXPECT_FLOAT_EQ(read_bank(lists / "palfa_random.bank.txt", std::nullopt).at(0).period_s, 723.14772F);
  EXPECT_EQ(read_zap_list(lists / "Lband.birds", std::nullopt).size(), 4U);
  EXPECT_DOUBLE_EQ(read_zap_list(lists / "47tuc.zaplist", ZapDialect::peasoup).at(0).low_hz, 49.9);
}

}  // namespace
}  // namespace pulsegrid::test
