#include "common/app_interface/search_flags.hpp"

#include <CLI/CLI.hpp>

#include "common/text.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

SearchFlags parse_flags(const std::vector<std::string>& arguments) {
  CLI::App app;
  SearchFlags flags;
  add_search_flags(app, flags);
  app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  return flags;
}

SearchFlags parse_line(std::string_view line) {
  const auto words = split_words(line);
  return parse_flags({words.begin(), words.end()});
}

TEST(SearchFlags, DefaultsAreBrp4s) {
  const SearchFlags flags = parse_line("");
  EXPECT_THAT(flags.settings, FieldsAre(250, 0.04, 1, 1000));
  EXPECT_EQ(flags.backend, "auto");
  EXPECT_EQ(flags.device, std::nullopt);
}

TEST(SearchFlags, ShortAndLongFormsAreBrp4s) {
  for (const char* line :
       {"-i a -o x -i b -o y -t bank -l zap -c saved -f 400.0 -A 0.08 -P 3.0 -B 501 -W -D 1 -z",
        "--input-file a --input-file=b --output-file x --output-file y --template-bank-file bank "
        "--zaplist-file zap --checkpoint-file saved --f0 400 --false-alarm 0.08 --padding 3 --box 501 "
        "--whitening --device 1 --debug"}) {
    const SearchFlags flags = parse_line(line);
    EXPECT_THAT(flags.inputs, ElementsAre("a", "b"));
    EXPECT_THAT(flags.outputs, ElementsAre("x", "y"));
    EXPECT_THAT(flags.settings, FieldsAre(400, 0.08, 3, 501));
    EXPECT_THAT(std::tie(flags.bank, flags.zap_list, flags.checkpoint, flags.device, flags.debug),
                FieldsAre("bank", "zap", "saved", 1U, true));
  }
}

TEST(SearchFlags, SurviveBeingPassedOnExactly) {
  const SearchFlags sent{.inputs = {"a b", "c,d"},
                         .outputs = {"x", "y"},
                         .bank = "bank",
                         .zap_list = "zap",
                         .checkpoint = "saved",
                         .settings = {1000 / 3.0, 1e-7, 1.1, 77},
                         .backend = "clfft",
                         .device = 2,
                         .threads = 3,
                         .device_memory_mb = 256,
                         .checkpoint_interval_s = 0.1,
                         .debug = true};
  const auto fields = [](const SearchFlags& flags) {
    return std::tuple(flags.inputs, flags.outputs, flags.bank, flags.zap_list, flags.checkpoint,
                      flags.backend, flags.device, flags.threads, flags.device_memory_mb,
                      flags.checkpoint_interval_s, flags.debug);
  };
  const SearchFlags received = parse_flags(to_arguments(sent));
  EXPECT_EQ(fields(received), fields(sent));
  EXPECT_THAT(received.settings, FieldsAre(1000 / 3.0, 1e-7, 1.1, 77));
}

TEST(SearchFlags, ValuesOutOfRangeAreRefused) {
  for (const char* line : {"-f 0", "-f nan", "-f inf", "-A 0", "-A 1.5", "-P 0.9", "-P 11", "-P 1,5", "-B 1",
                           "-B 10.5", "-D -1", "--backend cuda", "--threads -1", "-i a b"}) {
    EXPECT_THROW(parse_line(line), CLI::ParseError) << line;
  }
}

TEST(SearchFlags, AnIncompleteLineSaysWhatIsMissing) {
  const auto complaint = [](const char* line) {
    return error_message(ExitCode::usage, [&] { require_complete(parse_line(line)); });
  };
  EXPECT_THAT(complaint("-t bank"), HasSubstr("-i FILE"));
  EXPECT_THAT(complaint("-i a -o x"), HasSubstr("-t FILE"));
  EXPECT_THAT(complaint("-i a -i b -o x -t bank"), HasSubstr("2 of -i and 1 of -o"));
  EXPECT_NO_THROW(require_complete(parse_line("-i a -o x -t bank")));
}

}  // namespace
}  // namespace pulsegrid::test
