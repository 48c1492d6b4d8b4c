#include <nlohmann/json.hpp>

#include "common/search/result_file.hpp"
#include "tests/wrapper/wrapper_fixture.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::HasSubstr;
using RealApp = WrapperFixture;

TEST_F(RealApp, ASearchKilledAfterACheckpointResumesToTheSameResult) {
  const auto simulated = run(work_.path(), {"pulsegrid", "simulate", "s.binary", "--samples", "65536",
                                            "--bank", "s.bank", "--templates", "2000"});
  ASSERT_TRUE(simulated.status.succeeded()) << simulated.errors;
  ASSERT_TRUE(run(work_.path(),
                  {"pulsegrid-app", "-i", "s.binary", "-t", "s.bank", "-o", "plain", "--backend", "cpu"})
                  .status.succeeded());

  set_app(fmt::format(
      R"([ $run = 1 ] && (while kill -0 $$; do [ -e saved ] && kill -KILL $$; sleep 0.005; done) 2> /dev/null &
                         exec '{}' "$@")",
      program("pulsegrid-app")));
  const auto supervised = finish(command({"-i", "s.binary", "-t", "s.bank", "-o", "supervised", "-c", "saved",
                                          "--backend", "cpu", "--checkpoint-interval", "0"}));
  ASSERT_TRUE(supervised.status.succeeded()) << supervised.errors;
  EXPECT_EQ(calls().size(), 2U);
  const auto rows = read_result(work_ / "supervised").rows;
  EXPECT_FALSE(rows.empty());
  EXPECT_EQ(rows, read_result(work_ / "plain").rows);
}

TEST_F(RealApp, BadInputIsNamedOnceAndNotRetried) {
  work_.write("s.bank", "1000 0 0\n");
  const auto refused =
      run(work_.path(), {"pulsegrid-wrapper", "-i", "absent.binary", "-t", "s.bank", "-o", "out"});
  EXPECT_EQ(refused.status.code, 3);
  EXPECT_THAT(refused.errors, HasSubstr("absent.binary"));
  EXPECT_THAT(refused.errors, ::testing::Not(HasSubstr("restarting")));
}

TEST_F(RealApp, DoctorFindsWhatTheLoaderDoes) {
  const auto direct = run(work_.path(), {"pulsegrid-app", "--list-devices"});
  const auto doctor = run(work_.path(), {"pulsegrid-wrapper", "doctor", "--json"});
  const auto list = nlohmann::json::parse(doctor.output).get<DeviceList>();
  const auto expected = nlohmann::json::parse(direct.output).get<DeviceList>();
  for (const DeviceInfo& device : expected.devices) {
    EXPECT_THAT(list.devices, ::testing::Contains(::testing::Field(&DeviceInfo::name, device.name)));
  }
  EXPECT_FALSE(list.drivers.empty());
}

}  // namespace
}  // namespace pulsegrid::test
