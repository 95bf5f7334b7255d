#include "cli/flags/help.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "cli/spelling.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

// Leaves out each option's variable, and the options that it needs or excludes. They would double
// the length of the help.
class HelpFormatter final : public CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override {
    std::string text = CLI::Formatter::make_option_opts(option);
    for (const char* tail : {" (Env:", " Needs:", " Excludes:"})
      text.resize(std::min(text.size(), text.find(tail)));
    return text;
  }
};

std::vector<const CLI::App*> CommandsOf(const CLI::App& group) {
  return group.get_subcommands([](const CLI::App* /*command*/) { return true; });
}

const CLI::App& FindCommand(const CLI::App& group, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : CommandsOf(group)) {
    if (command->get_name() == word) return *command;
    if (!command->get_group().empty()) names.push_back(command->get_name());  // Or it is hidden.
  }
  const std::string prefix = group.get_parent() == nullptr ? "" : group.get_name() + " ";
  const std::optional<std::string> meant = ClosestWord(word, names);
  throw CLI::ValidationError(
      fmt::format("There is no command '{}{}'.{}", prefix, word,
                  meant ? fmt::format(" Did you mean '{}{}'?", prefix, *meant) : ""));
}

// Names the first long option that the command lacks, if there is one.
std::optional<std::string> AboutUnknownOption(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options())
    names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
  for (const std::string& word : command.remaining()) {
    if (!word.starts_with("--") || word == "--") continue;
    const std::string name = word.substr(0, word.find('=')).substr(2);
    const std::optional<std::string> meant = ClosestWord(name, names);
    return fmt::format("There is no option --{} here.{}", name,
                       meant ? fmt::format(" Did you mean --{}?", *meant) : "");
  }
  return std::nullopt;
}

}  // namespace

std::shared_ptr<CLI::Formatter> MakeHelpFormatter() {
  auto formatter = std::make_shared<HelpFormatter>();
  formatter->label("SUBCOMMAND", "COMMAND");
  return formatter;
}

void DefineHelp(CLI::App& app) {
  app.add_subcommand("help", "Describe a command and its options")
      ->group("Commands")
      ->footer("Examples:\n  bocage help classify\n  bocage help models export")
      ->add_option("COMMAND", "The command (default: list them all)")
      ->type_name("");
}

std::vector<std::string> ResolveCommand(const CLI::App& app, std::vector<std::string> arguments) {
  const auto is_command = [&](size_t i) {
    return i < arguments.size() && !arguments[i].starts_with('-');
  };
  const CLI::App* command = &app;
  bool wants_help = false;
  size_t next = 0;
  while (is_command(next) && !CommandsOf(*command).empty()) {
    // `help --help` asks about `help` itself.
    if (!wants_help && arguments[next] == "help" &&
        (next + 1 == arguments.size() || is_command(next + 1))) {
      wants_help = true;
      arguments.erase(arguments.begin() + static_cast<ptrdiff_t>(next));
    } else {
      command = &FindCommand(*command, arguments[next++]);
    }
  }
  if (!wants_help) return arguments;
  arguments.resize(next);
  arguments.emplace_back("--help");
  return arguments;
}

std::string ExplainWrongUsage(const CLI::App* app, const CLI::Error& error) {
  std::string words;
  const CLI::App* command = app;
  while (!command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
    words += " " + command->get_name();
  }
  // The message may quote a file's name.
  return fmt::format("{}\nSee `bocage help{}`.\n",
                     Printable(AboutUnknownOption(*command).value_or(error.what())), words);
}

}  // namespace bocage::cli
