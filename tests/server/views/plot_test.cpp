#include "common/plot/plot.hpp"

#include <cmath>
#include <random>

#include "tests/support/support.hpp"

namespace pulsegrid::plot {
namespace {

std::vector<std::string> tick_texts(const Axis& axis) {
  std::vector<std::string> texts;
  for (const auto& tick : axis.ticks()) texts.push_back(tick.text);
  return texts;
}

TEST(Plot, TicksAreRound) {
  using testing::ElementsAre;
  EXPECT_THAT(tick_texts({"", 0, 1}), ElementsAre("0", "0.2", "0.4", "0.6", "0.8", "1.0"));
  EXPECT_THAT(tick_texts({"", -48, 0}), ElementsAre("-40", "-30", "-20", "-10", "0"));
  EXPECT_THAT(tick_texts({"", 0, 3.6e6}), ElementsAre("0", "1M", "2M", "3M"));
  EXPECT_THAT(tick_texts({"", 173.6871, 173.6874}), testing::Contains("173.68720"));
  EXPECT_THAT(tick_texts({"", 0.5, 500, Scale::logarithmic}), ElementsAre("1", "10", "100"));
  EXPECT_THAT(tick_texts({"", 20, 200, Scale::logarithmic}), ElementsAre("20", "50", "100", "200"));
}

TEST(Plot, AnAxisHoldsItsValuesAndHasAFewDistinctTicks) {
  std::mt19937 dice(1);
  const auto size = [&] { return std::pow(10, std::uniform_real_distribution(-6.0, 9.0)(dice)); };
  for (int round = 0; round < 2000; ++round) {
    const double first = size();
    const std::vector values{first, round % 5 == 0 ? first : first + size()};
    const Axis axis = axis_around("", values, round % 2 == 0 ? Scale::linear : Scale::logarithmic);
    SCOPED_TRACE(fmt::format("{} to {}", values[0], values[1]));
    for (const double value : values) ASSERT_NEAR(axis.place_of(value), 0.5, 0.5001);
    const auto texts = tick_texts(axis);
    ASSERT_THAT(texts.size(), testing::AllOf(testing::Ge(2), testing::Le(8)));
    ASSERT_EQ(std::set(texts.begin(), texts.end()).size(), texts.size());
  }
}

TEST(Plot, TextIsEscapedAndWhatCannotBeShownIsLeftOut) {
  Plot figure("\"<a>", axis_around("<b>", {}), {"<c>", 1, 100, Scale::logarithmic});
  figure.dot({0.5, 10}, "\"", "<d>");
  figure.dot({NAN, 10});
  figure.label({0.5, 10}, "<e>");
  figure.line(std::vector<Point>{{0, 1}, {0.5, 10}, {0.7, -1}, {1, 100}});
  const auto svg = figure.svg();
  EXPECT_THAT(svg, testing::Not(testing::ContainsRegex("<[a-e]>|nan|inf|\"\"")));
  EXPECT_THAT(svg, testing::HasSubstr(R"(cx="50.00%" cy="50.00%")"));
  EXPECT_THAT(svg, testing::HasSubstr("M0.00 100.00L50.00 50.00M100.00 0.00"));
}

}  // namespace
}  // namespace pulsegrid::plot
