#include "server-stub/apps/commands.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "server-stub/apps/publish.hpp"

namespace pulsegrid::server {
namespace {

const CLI::Option& add_path(CLI::App& command, const char* name, const std::string& description) {
  return *command.add_option(name)->description(description)->type_name("PATH")->required();
}

std::string given(const CLI::Option& option) { return option.as<std::string>(); }

void add_make_key(CLI::App& app) {
  auto& command = *app.add_subcommand("make-key", "Make the key that signs apps for stock BOINC clients");
  command.footer("Example: pulsegrid-server make-key signing.key");
  const auto& key = add_path(command, "KEY", "The file to write");
  command.callback([&] {
    SigningKey::create(given(key));
    fmt::print("Wrote {}. Keep it off the server, and keep a copy: clients accept no other key later.\n",
               given(key));
  });
}

void add_sign(CLI::App& app) {
  auto& command = *app.add_subcommand("sign", "Sign an app bundle; this needs no project");
  command.footer("Example: pulsegrid-server sign bundle --key signing.key");
  const auto& folder = add_path(command, "BUNDLE", "The bundle's folder, where the signatures go");
  const auto& key = add_path(command, "--key", "The file from make-key");
  command.callback([&] {
    const auto bundle = read_bundle(given(folder));
    sign_bundle(bundle, SigningKey(given(key)));
    fmt::print("Signed {} files in {}\n", bundle.files.size(), given(folder));
  });
}

void add_publish(CLI::App& app) {
  auto& command = *app.add_subcommand("publish", "Offer a signed app bundle to stock BOINC clients");
  command.footer("Example: pulsegrid-server publish survey bundle");
  const auto& project = add_path(command, "DIR", "The project's folder");
  const auto& folder = add_path(command, "BUNDLE", "The signed bundle's folder");
  command.callback([&] {
    const auto version = publish(given(project), read_bundle(given(folder))).cpu_version;
    fmt::print("Stock clients on {} now get version {}\n", version.platform, version.version_num);
  });
}

}  // namespace

void add_app_commands(CLI::App& app) {
  for (const auto add : {add_make_key, add_sign, add_publish}) add(app);
}

}  // namespace pulsegrid::server
