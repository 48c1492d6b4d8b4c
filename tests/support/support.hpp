#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/process.hpp"

namespace pulsegrid::test {

/// A new empty folder, removed with this object.
class ScratchFolder : public TemporaryFolder {
 public:
  ScratchFolder() : TemporaryFolder(std::filesystem::temp_directory_path() / "pulsegrid-test-") {}

  [[nodiscard]] std::string operator/(std::string_view name) const { return (path() / name).string(); }

  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view contents) const;
  [[nodiscard]] std::string read(std::string_view name) const;
};

/// The path of one of our built programs.
std::string program(std::string_view name);

/// Runs one of our programs, named by the first argument, in `folder`.
CapturedRun run(const std::filesystem::path& folder, std::vector<std::string> arguments);

/// The folder of reference data beside the checkout. It may be absent.
std::filesystem::path shared_folder();

/// Waits for it. False only after so long that the condition will never hold.
bool eventually(const std::function<bool()>& holds);

/// The message of the Error with this code that `action` must throw.
std::string error_message(ExitCode code, const std::function<void()>& action);

}  // namespace pulsegrid::test

#define SKIP_WITHOUT_SHARED_FOLDER()                              \
  if (!std::filesystem::exists(pulsegrid::test::shared_folder())) \
  GTEST_SKIP() << "no reference data beside the checkout"
