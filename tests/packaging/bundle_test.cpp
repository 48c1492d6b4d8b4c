// The bundle that the build makes, as it runs on a volunteer's host.

#include <set>

#include "common/text.hpp"
#include "tests/packaging/built_bundle.hpp"
#include "tests/wrapper/faulty_search.hpp"

namespace pulsegrid::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

/// The libraries that a run with LD_DEBUG=files started: the bundle's by folder, the others by name.
std::set<std::string> libraries_in(const std::string& log) {
  constexpr std::string_view mark = "calling init: ";
  std::set<std::string> libraries;
  for (const auto line : split_lines(log)) {
    const auto found = line.find(mark);
    if (found == std::string_view::npos) continue;
    const std::filesystem::path path(line.substr(found + mark.size()));
    const auto name = path.filename().string();
    const bool is_bundled = std::filesystem::equivalent(path.parent_path(), built_bundle);
    libraries.insert(is_bundled ? "bundle" : name.starts_with("ld-") ? "ld" : name);
  }
  return libraries;
}

TEST(AppBundle, SearchesWithOnlyTheHostsCAndCxxLibraries) {
  const FaultySearch search(1);
  const auto run = search.run({{"LD_DEBUG", "files"}}, {"--backend", "cpu"}, bundled("pulsegrid-wrapper"));
  EXPECT_EQ(search.right_results(), 1U) << run.errors;
  EXPECT_THAT(libraries_in(run.errors), testing::ElementsAre("bundle", "ld", "libc.so.6", "libgcc_s.so.1",
                                                             "libm.so.6", "libstdc++.so.6"));
}

TEST(AppBundle, HasNoNameThatADriverOrAnotherBuildCouldMean) {
  const auto wrapper = bundled("pulsegrid-wrapper");
  const auto tag = wrapper.substr(wrapper.rfind("__"));
  EXPECT_THAT(tag, testing::MatchesRegex("__[0-9.]+_[0-9a-f]{10}"));
  for (const auto& entry : std::filesystem::directory_iterator(built_bundle)) {
    EXPECT_THAT(entry.path().filename().string(), testing::AnyOf(HasSubstr(tag), "version.xml"));
  }
}

TEST(AppBundle, TracesACrashToOurSourceLines) {
  const FakeDrivers drivers;
  drivers.install("card", {.faults = {{.action = fake::Action::segfault}}});
  const FaultySearch search(1);
  const auto run = search.run(drivers.environment(), {}, bundled("pulsegrid-wrapper"));
  EXPECT_EQ(search.right_results(), 1U);
  EXPECT_THAT(run.errors, HasSubstr("crash in the OpenCL driver (libcard.so)"));
  EXPECT_THAT(run.errors, ContainsRegex("pulsegrid-app__[^ ]* pulsegrid::[^\n]* at [a-z_/]+.cpp:[0-9]+"));
}

TEST(AppBundle, BringsItsOwnClfft) {
  const FakeDrivers drivers;
  drivers.install("card");
  auto environment = drivers.environment();
  environment["LD_DEBUG"] = "files";
  const FaultySearch search(1);
  const auto run = search.run(environment, {"--backend", "clfft"}, bundled("pulsegrid-wrapper"));
  EXPECT_EQ(search.right_results(), 1U);
  EXPECT_THAT(run.errors,
              HasSubstr("calling init: " + std::filesystem::canonical(bundled("libclFFT.so.2")).string()));
}

}  // namespace
}  // namespace pulsegrid::test
