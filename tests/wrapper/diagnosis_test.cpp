// The real doctor and app, on fake drivers and a fake /dev, /etc, /proc and /sys.

#include <elf.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include "common/app_interface/app_reports.hpp"
#include "tests/wrapper/faulty_search.hpp"

namespace pulsegrid::test {
namespace {

namespace fs = std::filesystem;
using fake::Action;
using ::testing::AllOf;
using ::testing::HasSubstr;

class Diagnosis : public ::testing::Test {
 protected:
  Diagnosis() {
    environment_.merge(drivers_.environment());
    put("sys/bus/pci/devices/0000:01:00.0/class", "0x030000\n");
    put("sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n");
  }

  std::string put(const std::string& name, std::string_view contents) const {
    fs::create_directories((root_.path() / name).parent_path());
    return root_.write(name, contents);
  }

  void link(const std::string& name, const fs::path& target) const {
    fs::remove(put(name, ""));
    fs::create_symlink(target, root_ / name);
  }

  void add_icd_file(const std::string& library) const {
    write_file_atomically(drivers_.vendors_folder() / "extra.icd", library + "\n");
  }

  /// Runs doctor, and returns its text.
  std::string examine(std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {program("pulsegrid-wrapper"), "doctor"});
    arguments.insert(arguments.begin(), launcher_.begin(), launcher_.end());
    const auto run =
        run_and_capture({.arguments = arguments, .environment = environment_}, std::chrono::minutes(9));
    EXPECT_TRUE(run.status.succeeded()) << run.errors;
    return run.output;
  }

  DeviceList list(std::vector<std::string> arguments = {}) {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(examine(arguments)).get<DeviceList>();
  }

  /// The cause and the remedy of the finding with this code.
  static std::string finding(const DeviceList& found, const std::string& code) {
    auto all = found.findings;
    for (const auto& driver : found.drivers)
      all.insert(all.end(), driver.findings.begin(), driver.findings.end());
    const auto match = std::ranges::find(all, code, &Finding::code);
    if (match != all.end()) return match->cause + "\n" + match->remedy;
    ADD_FAILURE() << "no " << code << " in " << nlohmann::json(found).dump(2);
    return {};
  }

  ScratchFolder root_;
  FakeDrivers drivers_;
  std::vector<std::string> launcher_;
  std::map<std::string, std::string> environment_{{"PULSEGRID_SYSTEM_ROOT", root_.path()},
                                                  {"LD_LIBRARY_PATH", ""},
                                                  {"DISPLAY", ""},
                                                  {"WAYLAND_DISPLAY", ""}};
};

TEST_F(Diagnosis, NoLoaderAndNoIcdFile) {
  const auto found = list();
  EXPECT_THAT(finding(found, "no_loader"), HasSubstr("apt install ocl-icd-libopencl1"));
  EXPECT_THAT(finding(found, "no_icd_file"), AllOf(HasSubstr(drivers_.vendors_folder().string()),
                                                   HasSubstr("apt install nvidia-opencl-icd")));
  EXPECT_THAT(finding(found, "card_without_driver"), HasSubstr("NVIDIA card at PCI address 0000:01:00.0"));
  EXPECT_THAT(examine(),
              AllOf(HasSubstr("  fix       sudo apt install ocl-icd"), HasSubstr("No GPU is usable")));
}

TEST_F(Diagnosis, AnIcdFileNamesAMissingLibrary) {
  put("sys/bus/pci/devices/0000:01:00.0/vendor", "0x8086\n");
  add_icd_file("libgone.so");
  EXPECT_THAT(finding(list(), "missing_library"),
              AllOf(HasSubstr("extra.icd names libgone.so"), HasSubstr("apt install intel-opencl-icd")));
}

TEST_F(Diagnosis, ARemedyQuotesAPathForTheShell) {
  environment_["OCL_ICD_VENDORS"] = put("Ann's $drivers/gone.icd", "libgone.so\n");
  const std::string word = "'" + root_.path().string() + "/Ann'\\''s $drivers/gone.icd'";
  EXPECT_THAT(finding(list(), "missing_library"), HasSubstr("sudo mv " + word + " " + word + ".off"));
}

TEST_F(Diagnosis, ALibraryWithoutAnIcdFileIsNamedAndUsed) {
  link("usr/local/nvidia/lib64/libnvidia-opencl.so.1", drivers_.install("nvidia"));
  put("etc/OpenCL/vendors/pocl.icd", "libpocl.so.2\n");
  environment_["OCL_ICD_VENDORS"] = "";
  const auto found = list();
  EXPECT_THAT(finding(found, "unregistered_driver"),
              HasSubstr("libnvidia-opencl.so.1 is installed but has no .icd"));
  ASSERT_EQ(found.devices.size(), 2U);
  EXPECT_TRUE(found.devices[0].is_usable_gpu());

  FaultySearch search(1);
  const auto run = search.run(environment_);
  EXPECT_THAT(run.errors, HasSubstr("by opencl on Fake GPU"));
  EXPECT_EQ(search.right_results(), 1U);
}

TEST_F(Diagnosis, ADriverOfAnotherArchitecture) {
  Elf32_Ehdr header{.e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                    .e_machine = EM_386};
  const auto library = put("lib32/libcard.so", std::string(reinterpret_cast<char*>(&header), sizeof header) +
                                                   std::string(999, '\0'));
  add_icd_file(library);
  EXPECT_THAT(finding(list(), "wrong_architecture"),
              HasSubstr(library + " is 32-bit x86, and Pulsegrid is 64-bit"));
}

TEST_F(Diagnosis, ADeviceNodeThatTheUserMayNotOpen) {
  drivers_.install("nvidia", {.gpus = {}});
  const auto node = put("dev/nvidiactl", "");
  fs::permissions(node, fs::perms::group_read | fs::perms::group_write);
  if (::geteuid() == 0)
    launcher_ = {"/usr/bin/setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"};
  const std::string user = ::getpwuid(::geteuid())->pw_name;
  const std::string group = ::getgrgid(::getegid())->gr_name;
  EXPECT_THAT(finding(list(), "no_permission"), AllOf(HasSubstr("user " + user + " may not open " + node),
                                                      HasSubstr("usermod -aG " + group + " " + user)));
}

TEST_F(Diagnosis, ADriverThatWantsADisplay) {
  const fake::Fault complaint{
      .action = Action::delay, .at = "load", .argument = "", .words = "cannot open display"};
  drivers_.install("amd", {.vendor = "AMD", .faults = {complaint}, .needed_variable = "FAKE_X_SERVER"});
  EXPECT_THAT(finding(list(), "needs_display"),
              AllOf(HasSubstr("cannot open display"), HasSubstr("DISPLAY=:0")));
}

TEST_F(Diagnosis, ADriverThatAbortsIsQuotedWithTheLoaderInUse) {
  const std::string elf_start = read_file(program("pulsegrid-wrapper"), 1 << 30).substr(0, 64);
  put("etc/ld.so.conf", "/opt/generic\n");
  put("opt/generic/libOpenCL.so.1", elf_start + "clIcdGetPlatformIDsKHR");
  put("usr/lib/libOpenCL.so.1", elf_start);
  const char* const words = "The TI Multicore Tools daemon (/usr/bin/ti-mctd) is not running";
  drivers_.install("ti",
                   {.faults = {{.action = Action::abort, .at = "load", .argument = "", .words = words}}});
  EXPECT_THAT(finding(list(), "driver_crashes"),
              AllOf(HasSubstr("Aborted"), HasSubstr(words), HasSubstr("ti-mct-daemon"),
                    HasSubstr("opt/generic/libOpenCL.so.1 (generic, Khronos), which hides"),
                    HasSubstr("usr/lib/libOpenCL.so.1 (a vendor's own)")));
}

TEST_F(Diagnosis, ADriverThatHangs) {
  drivers_.install("stuck", {.faults = {{.action = Action::hang, .at = "load", .argument = ""}}});
  EXPECT_THAT(finding(list({"--probe-deadline", "0.3"}), "driver_hangs"),
              AllOf(HasSubstr("no answer in 0.3 s"), HasSubstr("stuck.icd.off")));
}

TEST_F(Diagnosis, NoDevicesAsTheKernelModuleIsOfAnotherVersion) {
  const auto library = put("usr/lib64/libnvidia-opencl.so.550.54.14", "");
  fs::copy_file(drivers_.install("nvidia", {.gpus = {}}), library, fs::copy_options::overwrite_existing);
  link("usr/lib64/libnvidia-opencl.so.1", library);
  EXPECT_THAT(finding(list(), "no_kernel_module"), HasSubstr("modprobe nvidia"));

  put("proc/driver/nvidia/version",
      "NVRM version: NVIDIA UNIX x86_64 Kernel Module  535.183.01  Sun May 12 2024\n");
  const auto found = list();
  EXPECT_THAT(finding(found, "no_devices"), HasSubstr("NVIDIA CUDA has no devices"));
  EXPECT_THAT(finding(found, "version_mismatch"),
              HasSubstr("535.183.01, but its library is 550.54.14\nreboot"));

  put("proc/driver/nvidia/version",
      "NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.54.14  Sun May 12 2024\n");
  EXPECT_THAT(finding(list(), "missing_node"), HasSubstr("nvidia-modprobe -u"));
}

TEST_F(Diagnosis, KernelsThatDoNotBuildShowTheirLog) {
  const fake::Fault fault{.at = "clBuildProgram",
                          .lasting = true,
                          .processes = 0,
                          .argument = "",
                          .status = -11,
                          .words = "fatal error: cannot open file 'clc/gfx1010.bc'"};
  drivers_.install("clover", {.vendor = "AMD", .faults = {fault}});
  const auto found = list();
  EXPECT_THAT(finding(found, "self_test_failed"),
              AllOf(HasSubstr("cannot build our kernels"), HasSubstr(fault.words)));
  EXPECT_FALSE(found.devices.at(0).is_usable_gpu());
  EXPECT_FALSE(found.drivers.at(0).works);
}

TEST_F(Diagnosis, ZerosFailTheSelfTest) {
  drivers_.install("card", {.faults = {{.action = Action::scale,
                                        .at = "clEnqueueReadBuffer",
                                        .lasting = true,
                                        .processes = 0,
                                        .argument = ""}}});
  const auto found = list();
  EXPECT_THAT(finding(found, "self_test_failed"),
              AllOf(HasSubstr(" is 0 and should be"), HasSubstr("off by 100%")));
  EXPECT_FALSE(found.devices.at(0).is_usable_gpu());
}

TEST_F(Diagnosis, WrongNumbersFailTheSelfTestAndClfftIsTheSecondOpinion) {
  drivers_.install("card", {.faults = {{.action = Action::scale,
                                        .at = "take_series",
                                        .processes = 0,
                                        .argument = "",
                                        .factor = 1.02,
                                        .output = 1}}});
  const auto found = list();
  EXPECT_THAT(finding(found, "self_test_failed"), HasSubstr("off by 2%"));
  EXPECT_TRUE(found.devices.at(0).is_usable_gpu());
  EXPECT_EQ(found.devices.at(0).backend, "clfft");
}

TEST_F(Diagnosis, OneBadDriverHidesNoOtherAndACardIsListedOnce) {
  drivers_.install("a", {.faults = {{.action = Action::segfault, .at = "load", .argument = ""}}});
  const fake::Fault refusal{.at = "clCreateContext", .processes = 0, .argument = ""};
  drivers_.install("b", {.vendor = "AMD", .gpus = {{"Clover's name", 3}}, .faults = {refusal}});
  const auto good =
      drivers_.install("c", {.vendor = "AMD", .gpus = {{"ROCm's name", 3}, {"Liar", 4, ~0ULL}}});
  const auto found = list();
  EXPECT_THAT(finding(found, "driver_crashes"), HasSubstr("Segmentation fault"));
  EXPECT_THAT(finding(found, "false_figures"), HasSubstr("Liar claims 18446744073709551615 bytes"));
  ASSERT_EQ(found.devices.size(), 2U);
  EXPECT_EQ(std::tuple(found.devices[0].pci_address, found.devices[0].driver),
            std::tuple("0000:03:00.0", good));
  EXPECT_TRUE(found.devices[0].is_usable_gpu());
}

TEST_F(Diagnosis, TheSelfTestIsRepeatedOnlyWhenTheDriverChangesOrOnRequest) {
  drivers_.install("card");
  examine();
  examine();
  EXPECT_EQ(drivers_.count("card", "open Fake GPU"), 1U);
  examine({"--retest"});
  EXPECT_EQ(drivers_.count("card", "open Fake GPU"), 2U);
  drivers_.install("card", {.version = "2.0"});
  examine();
  EXPECT_EQ(drivers_.count("card", "open Fake GPU"), 1U);
}

}  // namespace
}  // namespace pulsegrid::test
