// The manual pages and completions that the packages hold.

#include <fmt/format.h>

#include "common/text.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::HasSubstr;

/// What bash offers for the last of these words.
std::string completions(const std::vector<std::string>& words) {
  Command bash{.arguments = {"/bin/bash", "-c", R"sh(eval "$("$0" --bash-completion)"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    "_$1" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf %s "${COMPREPLY[*]}")sh",
                             program(words.front())}};
  bash.arguments.insert(bash.arguments.end(), words.begin(), words.end());
  const auto run = run_and_capture(bash, std::chrono::minutes(1));
  return run.errors + run.output;
}

TEST(Manual, BashCompletesCommandsFlagsAndChoices) {
  EXPECT_EQ(completions({"pulsegrid-server", "pub"}), "publish");
  EXPECT_EQ(completions({"pulsegrid-server", "sign", "bundle", "--k"}), "--key");
  EXPECT_EQ(completions({"pulsegrid-app", "--backend", "c"}), "clfft cpu");
  EXPECT_EQ(completions({"pulsegrid-server", "sign", "pub"}), "") << "bash must go on to file names";
  EXPECT_EQ(completions({"pulsegrid-client", "--manual"}), "");
}

TEST(Manual, APageHasEachCommandWithItsFlagsAndExample) {
  const auto page = run(".", {"pulsegrid-server", "--manual-page"}).output;
  EXPECT_THAT(page, testing::StartsWith(".TH pulsegrid-server 1"));
  EXPECT_THAT(page, HasSubstr(".SS \\&pulsegrid\\-server sign\n"));
  EXPECT_THAT(page, HasSubstr("The file from make\\-key (required)"));
  EXPECT_THAT(page, HasSubstr("sign bundle \\-\\-key signing.key\n.EE"));
}

TEST(Manual, TheHelpOfEveryCommandHasItsOwnExample) {
  const auto expect_example = [](const std::vector<std::string>& command) {
    auto arguments = command;
    arguments.emplace_back("--help");
    EXPECT_THAT(run(".", arguments).output,
                testing::ContainsRegex(fmt::format("Example.*{}", fmt::join(command, " "))));
  };
  std::size_t subcommands = 0;
  for (const std::string name :
       {"pulsegrid", "pulsegrid-app", "pulsegrid-client", "pulsegrid-server", "pulsegrid-wrapper"}) {
    expect_example({name});
    const auto offered = completions({name, ""});
    for (const auto word : split_words(offered)) {
      expect_example({name, std::string(word)});
      ++subcommands;
    }
  }
  EXPECT_GT(subcommands, 30U);
}

}  // namespace
}  // namespace pulsegrid::test
