#include "common/manual.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "common/text.hpp"

namespace pulsegrid {
namespace {

/// The program itself, or a subcommand at any depth, with the words that invoke it.
struct NamedCommand {
  std::string words;
  const CLI::App* app;
};

std::vector<const CLI::App*> listed_subcommands(const CLI::App& app) {
  return app.get_subcommands(
      [](const CLI::App* sub) { return !sub->get_name().empty() && !sub->get_group().empty(); });
}

/// With those of its option groups, which CLI11 keeps as nameless subcommands.
std::vector<const CLI::Option*> listed_options(const CLI::App& app) {
  auto options = app.get_options([](const CLI::Option* option) { return !option->get_group().empty(); });
  for (const auto* group : app.get_subcommands([](const CLI::App* sub) { return sub->get_name().empty(); })) {
    for (const auto* option : listed_options(*group)) {
      if (option != group->get_help_ptr()) options.push_back(option);
    }
  }
  return options;
}

std::vector<NamedCommand> all_commands(const CLI::App& app, const std::string& words) {
  std::vector<NamedCommand> commands{{words, &app}};
  for (const auto* sub : listed_subcommands(app)) {
    for (auto& inner : all_commands(*sub, words + " " + sub->get_name()))
      commands.push_back(std::move(inner));
  }
  return commands;
}

std::vector<std::string> spellings(const CLI::Option& option) {
  std::vector<std::string> names;
  for (const auto& name : option.get_snames()) names.push_back("-" + name);
  for (const auto& name : option.get_lnames()) names.push_back("--" + name);
  return names;
}

/// Text that roff prints as it stands.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    if (letter == '\\') {
      escaped += "\\e";
    } else if (letter == '\'') {
      escaped += "\\(aq";
    } else {
      escaped += letter == '-' ? "\\-" : letter == '\n' ? "\n\\&" : std::string(1, letter);
    }
  }
  return escaped;
}

std::string option_entry(const CLI::Option& option) {
  const auto names = spellings(option);
  const auto title = names.empty() ? option.get_name() : fmt::format("{}", fmt::join(names, ", "));
  const bool has_value = !names.empty() && option.get_items_expected_max() > 0;
  const auto type = option.get_type_name();
  auto text = option.get_description();
  if (has_value && !option.get_default_str().empty()) text += " [" + option.get_default_str() + "]";
  if (option.get_required() && !names.empty()) text += " (required)";
  const auto choices = type.find('{');
  const auto value = choices != std::string::npos ? type.substr(choices) : type.substr(0, type.find(':'));
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(title), roff(has_value ? value : ""),
                     roff(text));
}

std::string command_section(const NamedCommand& command) {
  const auto& app = *command.app;
  const auto usage = CLI::Formatter().make_usage(&app, command.words);
  auto text = fmt::format("{}\n.PP\n{}\n", roff(app.get_description()), roff(trim(usage)));
  for (const auto* option : listed_options(app)) {
    if (option != app.get_help_ptr() || app.get_parent() == nullptr) text += option_entry(*option);
  }
  // A subcommand inherits its parent's footer.
  const auto footer = app.get_footer();
  const bool is_own = app.get_parent() == nullptr || footer != app.get_parent()->get_footer();
  return text + (is_own && !footer.empty() ? fmt::format(".PP\n.EX\n{}\n.EE\n", roff(trim(footer))) : "");
}

std::string manual_page(const CLI::App& app) {
  const auto& name = app.get_name();
  const auto commands = all_commands(app, name);
  auto page = fmt::format(".TH {} 1 \"\" \"Pulsegrid {}\"\n.SH NAME\n{} \\- {}\n.SH DESCRIPTION\n{}", name,
                          PULSEGRID_VERSION, name, roff(app.get_description()), command_section(commands[0]));
  if (commands.size() > 1) page += ".SH COMMANDS\n";
  for (std::size_t i = 1; i < commands.size(); ++i) {
    page += fmt::format(".SS {}\n{}", roff(commands[i].words), command_section(commands[i]));
  }
  return page + ".SH SEE ALSO\nThe manual in /usr/share/doc/pulsegrid.\n";
}

/// A branch of a shell's `case` that sets what may follow the command.
std::string completion_case(const NamedCommand& command) {
  std::vector<std::string> subcommands;
  for (const auto* sub : listed_subcommands(*command.app)) subcommands.push_back(sub->get_name());
  std::vector<std::string> flags;
  std::string values;
  for (const auto* option : listed_options(*command.app)) {
    const auto names = spellings(*option);
    flags.insert(flags.end(), names.begin(), names.end());
    if (names.empty() || option->get_items_expected_max() == 0) continue;
    const auto type = option->get_type_name();
    const auto open = type.find('{');
    const auto choices = open == std::string::npos ? "" : type.substr(open + 1, type.find('}') - open - 1);
    values +=
        fmt::format(" {}) words='{}' ;;", fmt::join(names, "|"), fmt::join(split_words(choices, ","), " "));
  }
  return fmt::format("    '{}')\n      words='{}' flags='{}'\n      case $3 in{} esac ;;\n", command.words,
                     fmt::join(subcommands, " "), fmt::join(flags, " "), values);
}

std::string bash_completion(const CLI::App& app) {
  std::string known;
  std::string cases;
  for (const auto& command : all_commands(app, app.get_name())) {
    known += command.words + "|";
    cases += completion_case(command);
  }
  return fmt::format(R"(_{0}() {{
  local command={0} word words flags
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    [[ '|{1}' == *"|$command $word|"* ]] && command+=" $word"
  done
  case $command in
{2}  esac
  [[ $2 == -* ]] && words=$flags
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _{0} {0}
)",
                     app.get_name(), known, cases);
}

}  // namespace

void add_manual_flags(CLI::App& app) {
  for (const auto& [flag, write] :
       {std::pair("--manual-page", &manual_page), {"--bash-completion", &bash_completion}}) {
    const auto print = [&app, text_of = write] {
      fmt::print("{}", text_of(app));
      throw CLI::Success();
    };
    app.add_flag_callback(flag, print)->group("");
  }
}

}  // namespace pulsegrid
