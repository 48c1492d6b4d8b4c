#include "wrapper/drivers/probe.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "common/app_interface/device_choice.hpp"
#include "common/app_interface/device_probe.hpp"
#include "common/disk_cache.hpp"
#include "common/error.hpp"
#include "common/json_text.hpp"
#include "common/program.hpp"
#include "common/system_state.hpp"
#include "wrapper/drivers/diagnosis.hpp"
#include "wrapper/drivers/system_files.hpp"

namespace pulsegrid::wrapper {
namespace {

/// A self-test compiles every kernel, so it gets this many of a list's deadlines.
constexpr double self_test_deadlines = 8;

bool same_card(const DeviceInfo& first, const DeviceInfo& second) {
  if (!first.pci_address.empty() && !second.pci_address.empty())
    return first.pci_address == second.pci_address;
  return !first.uuid.empty() && first.uuid == second.uuid;
}

/// Of the drivers that offer a card, the first that works speaks for it.
void merge_device(const DeviceInfo& device, std::vector<DeviceInfo>& devices) {
  const auto rank = [](const DeviceInfo& each) {
    return std::pair(each.problem.empty(), each.backend == "opencl");
  };
  const auto twin = std::ranges::find_if(devices, std::bind_front(same_card, std::cref(device)));
  if (twin == devices.end()) {
    devices.push_back(device);
  } else if (rank(device) > rank(*twin)) {
    *twin = device;
  }
}

std::string why_no_gpu(const DeviceList& list) {
  std::string reasons;
  const auto add = [&](const Finding& finding) { reasons += (reasons.empty() ? "" : "; ") + finding.cause; };
  std::ranges::for_each(list.findings, add);
  for (const DriverReport& driver : list.drivers) std::ranges::for_each(driver.findings, add);
  return reasons.empty() ? "OpenCL offers no GPU" : reasons;
}

}  // namespace

Prober::Prober(ProbeSettings settings)
    : settings_(std::move(settings)), app_(sibling_program("pulsegrid-app")) {}

CapturedRun Prober::run_app(const std::string& library, std::vector<std::string> arguments,
                            double deadline_s) const {
  arguments.insert(arguments.begin(), app_);
  auto run =
      run_and_capture({.arguments = std::move(arguments), .environment = driver_environment(library)},
                      std::chrono::milliseconds(std::lround(1000 * deadline_s)), settings_.is_cancelled);
  if (settings_.is_cancelled && settings_.is_cancelled()) throw Error(ExitCode::interrupted, "interrupted");
  return run;
}

DeviceList Prober::probe() const {
  DeviceList list{.loader = describe_loader()};
  for (const InstalledDriver& driver : installed_drivers()) add_driver(driver, list);
  // Some vendors ship no driver for a loader to load, only a libOpenCL of their own.
  if (list.drivers.empty() && !list.loader.empty()) add_driver({}, list);
  std::stable_partition(list.devices.begin(), list.devices.end(), std::mem_fn(&DeviceInfo::is_gpu));
  for (unsigned index = 0; index < list.devices.size(); ++index) list.devices[index].index = index;
  list.findings = diagnose_machine(list);
  if (std::ranges::none_of(list.devices, &DeviceInfo::is_usable_gpu)) list.problem = why_no_gpu(list);

  const auto text = json_text(nlohmann::json(list), JsonStyle::one_line);
  if (read_cached(list_key()) != text) write_cached(list_key(), text);
  return list;
}

void Prober::add_driver(const InstalledDriver& driver, DeviceList& list) const {
  const auto run = run_app(driver.library, {"--list-devices"}, settings_.deadline_s);
  DeviceList offered = read_device_list(run, settings_.deadline_s);
  DriverReport report{
      .library = driver.library, .named_by = driver.named_by, .device_count = offered.devices.size()};
  const auto note = [&](const std::optional<Finding>& finding) {
    if (finding) report.findings.push_back(*finding);
  };
  note(diagnose_driver(driver, run, offered));
  for (DeviceInfo& device : offered.devices) {
    device.driver = driver.library;
    device.driver_index = device.index;
    note(diagnose_figures(device));
    if (device.is_gpu) note(self_test(device));
    report.works = report.works || device.problem.empty();
    merge_device(device, list.devices);
  }
  // An ordinary loader with nothing to load is no driver.
  const bool is_bare_loader = driver.library.empty() && offered.devices.empty() && run.status.succeeded();
  if (!is_bare_loader) list.drivers.push_back(report);
}

std::optional<Finding> Prober::self_test(DeviceInfo& device) const {
  const std::string key = "self-test\n" + key_of(device);
  device.backend = "opencl";
  if (!settings_.retest && read_cached(key) == "passed") return std::nullopt;

  const double deadline_s = self_test_deadlines * settings_.deadline_s;
  const auto attempt = [&] {
    return run_app(device.driver,
                   {"--self-test", "--backend", device.backend, "-D", std::to_string(device.driver_index)},
                   deadline_s);
  };
  const CapturedRun run = attempt();
  write_cached(key, run.status.succeeded() ? "passed" : "failed");
  if (run.status.succeeded()) return std::nullopt;

  Finding finding{
      "self_test_failed",
      fmt::format("the self-test of {} failed: it {}", device.name, describe_failure(run, deadline_s)),
      "update or reinstall the driver, undo any overclocking, and run doctor again"};
  device.backend = "clfft";
  if (!run.timed_out && attempt().status.succeeded()) {
    finding.cause += "\nIt passed with the slower clfft backend, which searches will use";
  } else {
    device.backend.clear();
    device.problem = finding.cause;
  }
  return finding;
}

std::optional<DeviceList> Prober::recall() const {
  const auto json = nlohmann::json::parse(read_cached(list_key()).value_or(""), nullptr, false);
  if (!json.is_object()) return std::nullopt;
  return json.get<DeviceList>();
}

void Prober::distrust(const DeviceInfo& device) const {
  write_cached("self-test\n" + key_of(device), "");
  write_cached(list_key(), "");
}

std::string Prober::key_of(const DeviceInfo& device) const {
  const auto files = find_library(device.driver.empty() ? "libOpenCL.so.1" : device.driver);
  return fmt::format("{}{}{}\n{}", stamp_of(app_), files.empty() ? device.driver : stamp_of(files.front()),
                     device_key(device), device.driver_index);
}

std::string Prober::list_key() const {
  std::string key = fmt::format("devices\n{}{} {}\n", stamp_of(app_), ::geteuid(),
                                text_of("/proc/sys/kernel/random/boot_id"));
  for (const InstalledDriver& driver : installed_drivers()) key += driver.library + stamp_of(driver.file);
  for (const char* name :
       {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "RUSTICL_ENABLE"}) {
    key += variable(name) + "\n";
  }
  return key;
}

}  // namespace pulsegrid::wrapper
