#include "common/error.hpp"
#include "common/random.hpp"
#include "common/text.hpp"
#include "common/wording.hpp"
#include "server-stub/commands/commands.hpp"
#include "server-stub/volunteers/accounts.hpp"
#include "server-stub/volunteers/bans.hpp"

namespace pulsegrid::server {
namespace {

struct BanOptions {
  BanSubject subject;
  std::string reason = "ask the project's admin";
};

AdminCommand<BanOptions> add_ban_command(CLI::App& app, const std::string& name,
                                         const std::string& description, const std::string& example) {
  AdminCommand<BanOptions> command(app, name, description, example);
  auto& subject = command.options->subject;
  command.app.add_option("KIND", subject.kind)
      ->required()
      ->check(CLI::IsMember({"driver", "host", "account"}));
  command.app.add_option("WHICH", subject.name, "The driver's version, or the id, as `status` shows it")
      ->required();
  return command;
}

void add_ban(CLI::App& app) {
  auto command = add_ban_command(app, "ban", "Give no work to a driver version, host or account",
                                 " driver 535.54.03 --reason \"it gives wrong results\"");
  command.app.add_option("--reason", command.options->reason, "What its volunteers are told")
      ->capture_default_str();
  command.run([](Project& project, const BanOptions& options) {
    const auto& [kind, name] = options.subject;
    const auto tasks = ban(project.database, options.subject, printable(options.reason), current_time());
    fmt::print("Banned {} {}, and took back {}.\n", kind, printable(name), counted(tasks, "task"));
    if (kind == "driver" &&
        !project.database.value<bool>("SELECT 1 FROM devices WHERE driver_version = ?", name)) {
      fmt::print("No host has exactly that version so far.\n");
    }
  });
}

void add_unban(CLI::App& app) {
  add_ban_command(app, "unban", "Lift a ban", " host 17")
      .run([](Project& project, const BanOptions& options) {
        lift_ban(project.database, options.subject);
        fmt::print("Lifted the ban on {} {}.\n", options.subject.kind, printable(options.subject.name));
      });
}

void add_registration(CLI::App& app) {
  AdminCommand<std::string> command(app, "registration", "Let strangers create accounts, or stop them",
                                    " closed");
  command.app.add_option("STATE", *command.options)->required()->check(CLI::IsMember({"open", "closed"}));
  command.run([](Project& project, const std::string& state) {
    project.database.commit("UPDATE project SET registration_open = ? = 'open'", state);
    fmt::print("Registration is {}.\n", state);
  });
}

void add_add_account(CLI::App& app) {
  AdminCommand<protocol::AccountRequest> command(app, "add-account", "Create an account, and print its key",
                                                 " lab@example.org --name \"The lab\"");
  command.app.add_option("EMAIL", command.options->email, "Its address, which is never shown")->required();
  command.app.add_option("--name", command.options->user_name, "What the web page calls it")->required();
  command.run([](Project& project, protocol::AccountRequest request) {
    request.password_hash = random_hex(16);
    const auto reply = create_account(project.database, request, Applicant::admin, current_time());
    if (reply.error != 0) throw Error(ExitCode::bad_input, "{}: {}", printable(request.email), reply.message);
    fmt::print("{}\n", reply.authenticator);
  });
}

}  // namespace

void add_volunteer_commands(CLI::App& app) {
  for (const auto add : {add_ban, add_unban, add_registration, add_add_account}) add(app);
}

}  // namespace pulsegrid::server
