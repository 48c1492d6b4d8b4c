#include <fmt/format.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "common/shell_word.hpp"
#include "common/system_state.hpp"
#include "common/text.hpp"
#include "wrapper/drivers/diagnosis.hpp"
#include "wrapper/drivers/system_files.hpp"
#include "wrapper/drivers/vendors.hpp"

namespace pulsegrid::wrapper {
namespace {

/// The address of one of the vendor's cards; empty if the bus has none.
std::string card_of(const Vendor& vendor) {
  for (const auto& device : entries_of(system_path("/sys/bus/pci/devices"))) {
    const bool is_display = text_of(device / "class").starts_with("0x03");
    if (is_display && text_of(device / "vendor") == fmt::format("{:#06x}", vendor.pci_id))
      return device.filename();
  }
  return {};
}

Finding locked_node(const std::filesystem::path& node, const struct stat& status) {
  const passwd* const user = ::getpwuid(::geteuid());
  const group* const owners = ::getgrgid(status.st_gid);
  const std::string user_name = user != nullptr ? user->pw_name : std::to_string(::geteuid());
  const std::string group_name = owners != nullptr ? owners->gr_name : std::to_string(status.st_gid);
  return {"no_permission",
          fmt::format(
              "user {} may not open {}, which belongs to group {} with mode {:o}; a desktop login is let in "
              "specially, but SSH and services are not",
              user_name, node.string(), group_name, status.st_mode & 0777),
          fmt::format("sudo usermod -aG {} {}, then log in again or restart the service",
                      shell_word(group_name), shell_word(user_name))};
}

std::optional<Finding> diagnose_nodes(const Vendor& vendor) {
  for (const auto prefix : split_words(vendor.node_prefixes)) {
    const auto start = system_path("/dev") / prefix;
    for (const auto& node : entries_of(start.parent_path())) {
      struct stat status {};
      if (!node.string().starts_with(start.string()) || ::stat(node.c_str(), &status) != 0) continue;
      if (!S_ISDIR(status.st_mode) && ::access(node.c_str(), R_OK | W_OK) != 0)
        return locked_node(node, status);
    }
  }
  return std::nullopt;
}

std::optional<Finding> diagnose_nvidia_module(const std::filesystem::path& library) {
  const std::string banner = text_of(system_path("/proc/driver/nvidia/version"));
  const auto words = split_words(banner, " \t\n");
  const auto module = std::ranges::find_if(words, [](std::string_view word) {
    return word.find('.') != word.npos && word.find_first_not_of("0123456789.") == word.npos;
  });
  if (module == words.end()) {
    return Finding{"no_kernel_module", "NVIDIA's kernel module is not loaded",
                   "sudo modprobe nvidia; if Secure Boot refuses it, enrol its key with mokutil"};
  }
  std::error_code unknown;
  const std::string file = std::filesystem::canonical(library, unknown).filename();
  const std::string version = file.substr(std::min(file.size(), file.find(".so.") + 4));
  if (version.find('.') != std::string::npos && version != *module) {
    return Finding{
        "version_mismatch",
        fmt::format("NVIDIA's kernel module is version {}, but its library is {}", *module, version),
        "reboot to finish the driver update"};
  }
  if (std::filesystem::exists(system_path("/dev/nvidia-uvm"), unknown)) return std::nullopt;
  return Finding{"missing_node", "/dev/nvidia-uvm does not exist, and a service may not create it",
                 "sudo nvidia-modprobe -u -c 0, at each boot"};
}

/// For a vendor of which no driver lists a GPU.
std::optional<Finding> diagnose_vendor(const Vendor& vendor) {
  const std::string card = card_of(vendor);
  const auto libraries = find_library(std::string(vendor.library));
  if (card.empty() && libraries.empty()) return std::nullopt;
  if (auto finding = diagnose_nodes(vendor)) return finding;
  if (!libraries.empty()) {
    return vendor.pci_id == nvidia_vendor_id ? diagnose_nvidia_module(libraries.front()) : std::nullopt;
  }
  return Finding{"card_without_driver",
                 fmt::format("no OpenCL driver offers the {} card at PCI address {}", vendor.name, card),
                 std::string(vendor.install)};
}

}  // namespace

std::string install_advice() {
  std::vector<std::string> advice;
  for (const Vendor& vendor : vendors) {
    if (!card_of(vendor).empty())
      advice.push_back(fmt::format("for the {} card, {}", vendor.name, vendor.install));
  }
  if (advice.empty())
    return "install your GPU's OpenCL driver (the PCI bus shows no NVIDIA, AMD or Intel card)";
  return fmt::format("{}", fmt::join(advice, "; "));
}

std::vector<Finding> diagnose_machine(const DeviceList& list) {
  std::vector<Finding> findings;
  if (list.loader.empty()) {
    findings.push_back(
        {"no_loader",
         "there is no OpenCL loader, libOpenCL.so.1; BOINC's client and the clfft backend need it",
         "sudo apt install ocl-icd-libopencl1"});
  }
  if (std::ranges::all_of(list.drivers, &std::string::empty, &DriverReport::library) &&
      list.devices.empty()) {
    findings.push_back(
        {"no_icd_file",
         fmt::format("{} holds no .icd file, so no OpenCL driver is installed", icd_folder().string()),
         install_advice()});
  }
  for (const Vendor& vendor : vendors) {
    const auto is_theirs = [&](const DeviceInfo& device) {
      return device.is_gpu && device.vendor_id == vendor.pci_id;
    };
    if (std::ranges::any_of(list.devices, is_theirs)) continue;
    const auto finding = diagnose_vendor(vendor);
    if (finding && std::ranges::count(findings, finding->cause, &Finding::cause) == 0)
      findings.push_back(*finding);
  }
  return findings;
}

}  // namespace pulsegrid::wrapper
