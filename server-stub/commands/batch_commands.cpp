#include <fmt/core.h>

#include "common/app_interface/search_flags.hpp"
#include "common/error.hpp"
#include "common/flag_checks.hpp"
#include "common/wording.hpp"
#include "server-stub/commands/commands.hpp"
#include "server-stub/submission/inputs.hpp"
#include "server-stub/submission/submit.hpp"

namespace pulsegrid::server {
namespace {

void add_policy_flags(CLI::App& app, Policy& policy) {
  app.add_option("--priority", policy.priority, "Batches with a higher one go first [0]")
      ->check(between(-1e6, 1e6));
  app.add_option("--quorum", policy.quorum, "How many accounts must agree; 1 for a trusted lab [2]")
      ->check(between(1, 10));
  app.add_option("--spot-check", policy.spot_check, "The share of a proven host's tasks to replicate [1]")
      ->check(between(0.01, 1));
  app.add_option("--deadline-days", policy.deadline_days, "How long a host has for a task [7]")
      ->check(between(1e-4, 365));
}

void add_submit(CLI::App& app) {
  struct Options {
    Inputs inputs;
    SubmitOptions submit;
  };
  AdminCommand<Options> command(app, "submit", "Check time series and queue a search of each",
                                " --name north --bank orbits.bank --zap mains.zap -f 400 beam/*.bin4");
  auto& [batch_name, policy, size] = command.options->submit;
  add_input_flags(command.app, command.options->inputs);
  command.app.add_option("--name", batch_name, "The batch to add to, or to create [named after the bank]");
  add_policy_flags(command.app, policy);
  command.app.add_option("--task-minutes", size.minutes, "How long a task should take")
      ->capture_default_str()
      ->check(between(1e-9, 1e6));
  command.app
      .add_option("--host-gflops", size.host_gflops, "The speed of a host on which it takes that long")
      ->capture_default_str()
      ->check(between(1e-3, 1e9));
  command.app.add_option("--bundle", size.max_series, "The most series in one task")
      ->capture_default_str()
      ->check(between(1, max_bundle_series));
  command.run([](Project& project, const Options& options) {
    const auto receipt = submit(project, take_in(project, options.inputs), options.submit, current_time());
    fmt::print("{}", describe_receipt(project.database, receipt));
  });
}

struct BatchOptions {
  std::string name;
  Policy policy;
};

/// `action` says what it did.
AdminCommand<BatchOptions> add_batch_command(CLI::App& app, const std::string& name,
                                             const std::string& description, const std::string& example,
                                             std::string (*action)(Database&, Id, const Policy&)) {
  AdminCommand<BatchOptions> command(app, name, description, " north" + example);
  command.app.add_option("BATCH", command.options->name, "The batch's name")->required();
  command.run([action](Project& project, const BatchOptions& options) {
    auto& database = project.database;
    fmt::print("Batch {}: {}.\n", options.name,
               action(database, find_batch(database, options.name), options.policy));
  });
  return command;
}

std::string change_policy(Database& database, Id batch, const Policy& policy) {
  set_policy(database, batch, policy, current_time());
  return database.value<std::string>(R"(
      SELECT format('priority %d, quorum %d, spot check %g, deadline %g days', priority, quorum, spot_check,
                    lifetime_s / 86400.0) FROM batches WHERE id = ?)",
                                     batch);
}

}  // namespace

void add_input_flags(CLI::App& app, Inputs& inputs) {
  app.add_option("SERIES", inputs.series, "Time series: .bin4, .binary, .tim or .dat")->required();
  app.add_option("--bank", inputs.bank, "Orbital templates")->required();
  app.add_option_function<std::string>(
         "--bank-layout",
         [&inputs](const std::string& name) {
           inputs.bank_layout = name == "brp" ? BankLayout::brp : BankLayout::omega;
         },
         "Whether its first column is the period or the angular velocity [as its contents tell]")
      ->check(CLI::IsMember({"brp", "omega"}));
  app.add_option("--zap", inputs.zap_list, "Interference bands");
  app.add_option("--zap-dialect", inputs.zap_dialect, "As for `pulsegrid prepare` [as its contents tell]");
  add_setting_flags(app, inputs.settings);
}

void add_batch_commands(CLI::App& app) {
  add_submit(app);
  const auto set = add_batch_command(app, "set", "Change a batch's priority, quorum or deadline",
                                     " --priority 5", change_policy);
  add_policy_flags(set.app, set.options->policy);
  add_batch_command(app, "pause", "Send no more of a batch's tasks", "",
                    [](Database& database, Id batch, const Policy&) {
                      set_paused(database, batch, true);
                      return std::string("paused; the tasks that are out go on");
                    });
  add_batch_command(app, "resume", "Go on with a paused batch", "",
                    [](Database& database, Id batch, const Policy&) {
                      set_paused(database, batch, false);
                      return std::string("active");
                    });
  add_batch_command(app, "cancel", "Stop a batch's tasks, and keep its results", "",
                    [](Database& database, Id batch, const Policy&) {
                      return "cancelled " +
                             counted(cancel_batch(database, batch, current_time()), "work unit");
                    });
  add_batch_command(app, "retry", "Queue again what was set aside or cancelled", "",
                    [](Database& database, Id batch, const Policy&) {
                      return "queued " + counted(retry_batch(database, batch, current_time()), "work unit") +
                             " again";
                    });
}

}  // namespace pulsegrid::server
