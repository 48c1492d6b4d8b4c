#include "common/text.hpp"
#include "tests/app/support/environment.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

class KnownCase : public testing::TestWithParam<std::tuple<std::string, std::string>> {};

TEST_P(KnownCase, GivesBrp4sCandidates) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto& [backend, name] = GetParam();
  const ScratchFolder scratch;
  const auto folder = shared_folder() / "cases" / name;
  std::vector<std::string> arguments{"pulsegrid-app", "--backend", backend, "-o", scratch / "found.cand"};
  if (const auto device = chosen_device()) arguments.push_back(fmt::format("--device={}", *device));
  const std::string line = read_file(folder / "args", 1 << 16);
  for (const auto word : split_words(line, " \n")) arguments.emplace_back(word);
  const CapturedRun searched = run(folder, arguments);
  ASSERT_TRUE(searched.status.succeeded()) << searched.errors;
  EXPECT_THAT(searched.errors, testing::HasSubstr("by " + backend));

  const CapturedRun judged =
      run_and_capture({.arguments = {shared_folder() / "tools/compare_results.py", folder / "expected.cand",
                                     scratch / "found.cand"}},
                      std::chrono::minutes(1));
  EXPECT_TRUE(judged.status.succeeded()) << judged.output << judged.errors;
}

INSTANTIATE_TEST_SUITE_P(, KnownCase,
                         testing::Combine(testing::Values("cpu", "opencl", "clfft"),
                                          testing::Values("small", "bright", "padding-1.5",
                                                          "not-power-of-two", "palfa-quick")),
                         [](const auto& each) {
                           std::string name = std::get<0>(each.param) + "_" + std::get<1>(each.param);
                           std::ranges::replace_if(
                               name, [](char c) { return c == '-' || c == '.'; }, '_');
                           return name;
                         });

}  // namespace
}  // namespace pulsegrid::test
