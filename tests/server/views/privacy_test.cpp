#include "server-stub/views/privacy.hpp"

#include "server-stub/views/trace.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::server::views {
namespace {

std::string crash_log(std::string_view time, std::string_view frames) {
  return fmt::format(R"(<core_client_version>7.20.5</core_client_version>
<![CDATA[
<stderr_txt>
{} pulsegrid-app info: /home/ann/slots/0/series0.bin4: resuming after template 3 of 10
{} pulsegrid-wrapper error: crash in the OpenCL driver (libcard.so): pulsegrid-app ended with signal 11 (Segmentation fault)
  backend    opencl
  device     Fake GPU 0000:01:00.0
  driver     535.1 (libcard.so)
  series     2 of 2 (ann.binary), after template 0 of 10
  last call  clEnqueueNDRangeKernel
  thread     main
  build      0.1.0 c214bf859abccfa52894583d03c50cb76cac28cb
{}
12:00:09 pulsegrid-wrapper warning: on ann-laptop
  #9  libother.so+0x1
</stderr_txt>)",
                     time, time, frames);
}

TEST(Privacy, AddressesKeysAndPathsLookPrivate) {
  for (const char* text : {"ann@example.org",   "ann@laptop",     "ann (at) example",
                           "ann%40example",     "192.0.2.7",      "me:192.0.2.7:80",
                           "2001:db8::1",       "[fe80::1]",      "::1",
                           "00:1a:2b:3c:4d:5e", "laptop.local",   "EXAMPLE.COM",
                           "a.example.museum",  "http://laptop/", "0123456789abcdef0123456789ABCDEF",
                           "/home/ann",         "in /opt",        "~/boinc",
                           "home/ann",          "C:\\Users\\ann"}) {
    EXPECT_EQ(public_name(text, "hidden"), "hidden") << text;
  }
  EXPECT_TRUE(looks_private(std::string(1'000'000, 'z')));
}

TEST(Privacy, OrdinaryNamesDoNot) {
  for (const char* text :
       {"Ann", "ann.smith", "Dr. A. Smith", "Zoë 山田", "AC/DC", "<b>Ann</b>", "AMD Radeon RX 580/590 Series",
        "550.54.14", "31.0.101.4146", "24.35.30872.22", "3614.0 (HSA1.1,LC)", "gfx90a:sramecc+:xnack-",
        "3.1+debian", "Intel(R) Core(TM) i7-8700 CPU @ 3.20GHz [Family 6 Model 158 Stepping 10]",
        "AMD Radeon RX 6800 (navi21, LLVM 15.0.6, DRM 3.49, 6.1.0-13-amd64)"}) {
    EXPECT_EQ(public_name(text, "hidden"), text);
  }
}

TEST(Privacy, AHostIsMentionedOnlyByItsWholeName) {
  const std::vector<std::string> hosts{"", "ann-laptop.example.org"};
  EXPECT_TRUE(mentions_host("me on Ann-Laptop", hosts));
  EXPECT_FALSE(mentions_host("Ann", hosts));
}

TEST(Trace, KeepsTheKnownFieldsOfTheFirstReport) {
  EXPECT_EQ(public_trace(crash_log("12:00:01", R"(  #0  libcard.so.535.1+0x5b12e fault.cold+0xb
  #1  ann's notes.txt+0x10
  #2  /home/ann/libc.so.6+0x29d90 /home/ann
  #3  pulsegrid-app+0x78cdc (anonymous namespace)::run(std::span<float>) const at opencl/device.cpp:131)")),
            R"(crash in the OpenCL driver: pulsegrid-app ended with signal 11
  backend    opencl
  series     2 of 2, after template 0 of 10
  last call  clEnqueueNDRangeKernel
  thread     main
  build      0.1.0 c214bf859abccfa52894583d03c50cb76cac28cb
  #0  libcard.so.535.1+0x5b12e fault+0xb
  #2  libc.so.6+0x29d90
  #3  pulsegrid-app+0x78cdc (anonymous namespace)::run(std::span<float>) const at device.cpp:131)");
}

TEST(Trace, TheBundledAppIsTheApp) {
  const auto own = crash_log("12:00:01", "  #0  pulsegrid-app+0x10 search()+0x4");
  const auto bundled = crash_log("12:00:01", "  #0  pulsegrid-app__0.1.0_41b6f31b73+0x10 search()+0x4");
  EXPECT_EQ(failure_signature("", bundled), failure_signature("", own));
  EXPECT_EQ(public_trace(bundled), public_trace(own));
}

TEST(Trace, TheSameFaultHasTheSameSignature) {
  const auto signature = [](std::string_view time, std::string_view frames) {
    return failure_signature("it failed", crash_log(time, frames));
  };
  const std::string wanted = "crash in the OpenCL driver: ended with signal 11, at libcard.so launch";
  EXPECT_EQ(signature("12:00:01", "  #0  libcard.so+0x10 launch+0x1"), wanted);
  EXPECT_EQ(signature("23:59:59", "  #0  libc.so.6+0x99 memcpy+0x9\n  #1  libcard.so+0x20 launch+0x2"),
            wanted);
  EXPECT_NE(signature("12:00:01", "  #0  libcard.so+0x10"), signature("12:00:01", "  #0  libcard.so+0x20"));
}

TEST(Trace, CallsIntoClfftAreKnownToo) {
  EXPECT_THAT(public_trace(crash_log("12:00:01", "  last call  clfftBakePlan")),
              testing::EndsWith("\n  last call  clfftBakePlan"));
}

TEST(Trace, EachKindOfFailedCallIsItsOwnSignature) {
  // clFFT's own statuses are positive.
  for (const char* error :
       {"clfftBakePlan failed with error 4096", "a kernel failed with error -5 (CL_OUT_OF_RESOURCES)"}) {
    EXPECT_EQ(failure_signature("it failed", fmt::format("12:00:01 pulsegrid-app error: {}", error)), error);
  }
}

TEST(Trace, WithoutACrashOnlyKnownErrorsAreTold) {
  const std::string log =
      "12:00:01 pulsegrid-app error: /home/ann/a.bin4: clFinish failed with error -5 "
      "(CL_OUT_OF_RESOURCES)\r\n"
      "12:00:02 pulsegrid-wrapper error: pulsegrid-app ended with exit code 6; giving up after 5 "
      "restarts\r\n";
  EXPECT_EQ(failure_signature("it failed", log), "clFinish failed with error -5 (CL_OUT_OF_RESOURCES)");
  EXPECT_EQ(public_trace(log),
            "clFinish failed with error -5 (CL_OUT_OF_RESOURCES)\n"
            "pulsegrid-app ended with exit code 6; giving up after 5 restarts");
  EXPECT_EQ(failure_signature("it uploaded no result", "x error: ann"), "it uploaded no result");
  EXPECT_EQ(public_trace("x error: " + std::string(1'000'000, 'a')), "");
}

}  // namespace
}  // namespace pulsegrid::server::views
