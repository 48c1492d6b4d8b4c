#include "wrapper/drivers/system_files.hpp"

#include <elf.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "common/system_state.hpp"
#include "common/text.hpp"

namespace pulsegrid::wrapper {
namespace {

std::vector<std::filesystem::path> library_folders() {
  const std::string path_list = variable("LD_LIBRARY_PATH");
  const auto listed = split_words(path_list, ":");
  std::vector<std::filesystem::path> folders(listed.begin(), listed.end());
  auto settings = entries_of(system_path("/etc/ld.so.conf.d"));
  settings.push_back(system_path("/etc/ld.so.conf"));
  for (const auto& file : settings) {
    const std::string text = text_of(file);
    for (const auto line : split_lines(text)) {
      if (line.starts_with('/')) folders.push_back(system_path(trim(line)));
    }
  }
  // After the linker's own come the folders where vendors and container runtimes put their drivers.
  for (const char* folder : {"/usr/lib64", "/usr/lib", "/usr/local/nvidia/lib64", "/opt/rocm/lib",
                             "/usr/lib/x86_64-linux-gnu/intel-opencl"}) {
    folders.push_back(system_path(folder));
  }
  return folders;
}

}  // namespace

std::filesystem::path system_path(std::string_view path) {
  return variable("PULSEGRID_SYSTEM_ROOT").append(path);
}

std::vector<std::filesystem::path> find_library(const std::string& name) {
  static const auto folders = library_folders();
  std::vector<std::filesystem::path> found;
  const auto consider = [&](const std::filesystem::path& file) {
    std::error_code unknown;
    const auto is_same = [&](const auto& other) { return std::filesystem::equivalent(file, other, unknown); };
    if (std::filesystem::is_regular_file(file, unknown) && std::ranges::none_of(found, is_same))
      found.push_back(file);
  };
  if (name.find('/') != std::string::npos) {
    consider(name);
  } else {
    for (const auto& folder : folders) consider(folder / name);
  }
  std::stable_partition(found.begin(), found.end(),
                        [](const auto& file) { return architecture_of(file) == our_architecture(); });
  return found;
}

std::string architecture_of(const std::filesystem::path& file) {
  Elf32_Ehdr header{};  // The fields that we need lie alike in both classes.
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  if (!std::equal(ELFMAG, &ELFMAG[SELFMAG], header.e_ident)) return {};
  const std::map<int, std::string> names{
      {EM_386, "x86"}, {EM_X86_64, "x86-64"}, {EM_ARM, "Arm"}, {EM_AARCH64, "Arm"}, {EM_RISCV, "RISC-V"}};
  const auto name = names.find(header.e_machine);
  return fmt::format("{}-bit {}", header.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64,
                     name != names.end() ? name->second : fmt::format("machine {}", header.e_machine));
}

std::string our_architecture() {
  static const std::string ours = architecture_of("/proc/self/exe");
  return ours;
}

std::string stamp_of(const std::filesystem::path& file) {
  struct stat status {};
  ::stat(file.c_str(), &status);
  return fmt::format("{} {} {}.{}\n", file.string(), status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

}  // namespace pulsegrid::wrapper
