#include <nlohmann/json.hpp>

#include "common/search/bank_file.hpp"
#include "common/text.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::HasSubstr;

class BankCommand : public testing::Test {
 protected:
  CapturedRun tool(std::string_view arguments) {
    std::vector<std::string> words{"pulsegrid"};
    for (const auto word : split_words(arguments)) words.emplace_back(word);
    return run(folder_.path(), words);
  }

  nlohmann::json summary(const std::string& arguments) {
    const CapturedRun result = tool("bank --json " + arguments);
    EXPECT_TRUE(result.status.succeeded()) << result.errors;
    return nlohmann::json::parse(result.output);
  }

  std::string refusal(const std::string& arguments) {
    const CapturedRun result = tool("bank " + arguments);
    EXPECT_FALSE(result.status.succeeded()) << arguments;
    return result.errors;
  }

  ScratchFolder folder_;
};

TEST_F(BankCommand, BuildsForASeriesAndMeasuresTheSameFromTheFile) {
  tool("simulate a.binary --samples 65536 --sample-time 0.002");
  const auto built = summary("--for a.binary -f 200 --out a.bank --backend cpu");
  EXPECT_NEAR(built["region"]["duration_s"].get<double>(), 131.072, 1e-6);
  EXPECT_EQ(built["templates"], read_bank(folder_ / "a.bank").size());
  EXPECT_GE(built["by_metric"]["coverage"], 0.9);
  EXPECT_EQ(built["search"]["samples"], 65536);
  EXPECT_GT(built["search"]["template_s"], 0);

  const auto measured = summary("--for a.binary -f 200 --measure a.bank --no-timing");
  EXPECT_EQ(measured["by_metric"]["curve"], built["by_metric"]["curve"]);
  EXPECT_FALSE(measured.contains("search"));
  EXPECT_LT(summary("--for a.binary -f 400 --measure a.bank --no-timing")["by_metric"]["coverage"], 0.5);
}

TEST_F(BankCommand, TakesTheLengthOfAFilterbank) {
  SKIP_WITHOUT_SHARED_FOLDER();
  std::filesystem::create_symlink(shared_folder() / "telescope-data/tutorial.fil", folder_ / "a.fil");
  EXPECT_NEAR(summary("--for a.fil --estimate")["region"]["duration_s"].get<double>(), 187520 * 320e-6, 0.01);
}

TEST_F(BankCommand, PrintsTheCoverageAndTheCost) {
  const auto text =
      tool("bank --duration 60 --sample-time 0.001 --out a.bank --backend cpu --threads 1").output;
  EXPECT_THAT(text, testing::ContainsRegex("under 0.3 +9[0-9.]+%"));
  EXPECT_THAT(text, HasSubstr("a template with cpu on 1 thread"));
}

TEST_F(BankCommand, KeepsTheBankWhereNoSearchCanBeTimed) {
  const CapturedRun result = tool("bank --duration 20000 -f 0.1 --out a.bank --signals 100");
  EXPECT_TRUE(result.status.succeeded());
  EXPECT_THAT(result.errors, HasSubstr("cannot time a search: the sample count"));
  EXPECT_FALSE(read_bank(folder_ / "a.bank").empty());
}

TEST_F(BankCommand, SaysWhenARandomBankFallsShort) {
  EXPECT_THAT(tool("bank --duration 150 --method random --out a.bank --no-timing").errors,
              HasSubstr("not 90%"));
}

TEST_F(BankCommand, EstimatesWhatItRefusesToBuild) {
  EXPECT_GT(summary("--duration 3600 --estimate")["estimated_templates"], 1e9);
  EXPECT_THAT(refusal("--duration 3600 --out a.bank"), HasSubstr("e+09 templates"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "a.bank"));
}

TEST_F(BankCommand, ReplacesABankButNothingElse) {
  tool("simulate a.binary --samples 4096 --bank a.bank");
  const std::string series = folder_.read("a.binary");
  EXPECT_THAT(refusal("--for a.binary --out a.binary"), HasSubstr("a.binary: it exists and is not a bank"));
  EXPECT_EQ(folder_.read("a.binary"), series);
  EXPECT_EQ(summary("--for a.binary --out a.bank --no-timing")["templates"], 1);
  EXPECT_THAT(refusal("--duration 10 --out missing/a.bank"), HasSubstr("missing/a.bank"));
}

TEST_F(BankCommand, NeedsOneLengthAndOneAction) {
  EXPECT_THAT(refusal("--out a.bank"), HasSubstr("--duration"));
  EXPECT_THAT(refusal("--duration 10"), HasSubstr("--out"));
  EXPECT_THAT(refusal("--duration 10 --measure none.bank"), HasSubstr("none.bank"));
}

}  // namespace
}  // namespace pulsegrid::test
