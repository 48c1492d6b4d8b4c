#include "tests/support/fake_driver/fake_drivers.hpp"

#include <algorithm>

#include "common/files.hpp"
#include "common/text.hpp"

namespace pulsegrid::test {

namespace fs = std::filesystem;

FakeDrivers::FakeDrivers() { fs::create_directory(vendors_folder()); }

std::string FakeDrivers::install(const std::string& name, const fake::Setup& setup) const {
  // Each driver needs a copy: a process loads one file only once.
  std::string library = folder_ / ("lib" + name + ".so");
  fs::copy_file(PULSEGRID_FAKE_DRIVER, library, fs::copy_options::skip_existing);
  write_file_atomically(library + ".json", to_text(setup));
  folder_.write("lib" + name + ".so.log", "");
  folder_.write("vendors/" + name + ".icd", library + "\n");
  return library;
}

void FakeDrivers::uninstall(const std::string& name) const { fs::remove(vendors_folder() / (name + ".icd")); }

std::map<std::string, std::string> FakeDrivers::environment() const {
  return {{"OCL_ICD_VENDORS", vendors_folder()},
          {"OCL_ICD_FILENAMES", ""},
          {"XDG_CACHE_HOME", folder_ / "cache"},
          {"POCL_CACHE_DIR", PULSEGRID_POCL_CACHE}};
}

std::size_t FakeDrivers::count(const std::string& name, std::string_view event) const {
  const std::string log = folder_.read("lib" + name + ".so.log");
  return static_cast<std::size_t>(std::ranges::count(split_lines(log), event));
}

}  // namespace pulsegrid::test
