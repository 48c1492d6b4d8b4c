#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace CLI {
class App;
}

namespace pulsegrid {

/// The body of every main(). `define` declares the flags and their callbacks, which do the work. Logs go to
/// standard error, and whatever is thrown becomes a message and an exit code.
int run_program(const std::string& name, const std::string& description, int argc, char** argv,
                const std::function<void(CLI::App&)>& define);

/// The path of another Pulsegrid program, which is installed beside this one. In an app bundle, every
/// name ends with the same "__TAG".
std::filesystem::path sibling_program(std::string_view name);

}  // namespace pulsegrid
