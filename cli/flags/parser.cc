#include "cli/flags/parser.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <span>

#include "cli/cores.h"
#include "core/signature/binarisation.h"
#include "rpc/address.h"
#include "rpc/names.h"

namespace bocage::cli {
namespace {

constexpr int kUsageError = 2;

std::string CheckAddress(const std::string& address) {
  return rpc::Address::Parse(address)
             ? ""
             : fmt::format("expected HOST:PORT, such as {}", rpc::kDefaultAddress);
}

bool IsAmong(std::span<const char* const> words, const CLI::Option& option) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return word.starts_with('-') ? option.check_name(std::string(word.substr(0, word.find('='))))
                                 : false;
  });
}

// Lets BOCAGE_TOKEN_FILE give --token-file, and so on. The command line wins, even over an option
// that it only rules out, as --db does --server.
void OfferEnvironment(CLI::App& command, std::span<const char* const> words) {
  for (CLI::Option* option : command.get_options()) {
    const std::string name = option->get_single_name();
    const auto is_given = [&](const CLI::Option* other) { return IsAmong(words, *other); };
    if (option->get_positional() || name == "help" || name == "version" ||
        std::ranges::any_of(option->get_excludes(), is_given)) {
      continue;
    }
    option->envname("BOCAGE_" + absl::StrReplaceAll(absl::AsciiStrToUpper(name), {{"-", "_"}}));
  }
  for (CLI::App* inner : command.get_subcommands({})) {
    // CLI11 would also check the variables of commands that were not asked for.
    if (std::ranges::find(words, inner->get_name()) != words.end()) OfferEnvironment(*inner, words);
  }
}

// A list of each option's variable would double the help.
class HelpFormatter final : public CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override {
    return absl::StrReplaceAll(CLI::Formatter::make_option_opts(option),
                               {{" (Env:" + option->get_envname() + ")", ""}});
  }
};

}  // namespace

Parser::Parser() {
  common_.threads = std::min(CountCores(), kMostThreads);
  app_.require_subcommand(0, 1);
  app_.formatter(std::make_shared<HelpFormatter>());
  app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
}

CLI::App& Parser::DefineGroup(const std::string& name, const std::string& summary,
                              const std::string& examples) {
  return *app_.add_subcommand(name, summary)
              ->group("Commands")
              ->require_subcommand(1)
              ->footer("Examples:\n" + examples);
}

CLI::Option* Parser::AddDatabase(CLI::App& command) {
  return command.add_option("--db", common_.database, "The database folder (default: bocage.db)")
      ->type_name("DIR");
}

void Parser::AddThreads(CLI::App& command) {
  AddNumber(
      command, "--threads", [this](int threads) { common_.threads = threads; }, 1, kMostThreads,
      "Threads in this process (default: one for each core that it may use)");
}

void Parser::AddJson(CLI::App& command) {
  command.add_flag("--json", json_, "Print one JSON object a line");
}

void Parser::AddCredentials(CLI::App& command) {
  ClientSecrets& secrets = common_.secrets;
  for (CLI::Option* option :
       {AddFile(command, "--token-file", secrets.token, "The token to show it"),
        command.add_flag("--tls", secrets.tls, "Use TLS, and trust the system's authorities"),
        AddFile(command, "--tls-ca", secrets.authorities,
                "Use TLS, and trust this authority, in PEM"),
        command.add_flag("--insecure", secrets.insecure,
                         "Allow plain text, or no tokens, beyond loopback")}) {
    option->group("Reaching a server");
  }
}

void Parser::AddCommon(CLI::App& command) {
  CLI::Option* database = AddDatabase(command);
  AddAddress(command, "--server", common_.server, "Use this coordinator in place of a database")
      ->excludes(database);
  command.add_option("--collection", common_.collection, "The set of images and models to use")
      ->type_name("NAME")
      ->check([](const std::string& name) { return MessageOf(rpc::CheckCollectionId(name)); });
  AddThreads(command);
  AddJson(command);
  AddCredentials(command);
}

int Parser::Run(int argc, const char* const* argv) {
  OfferEnvironment(app_, {argv, static_cast<size_t>(argc)});
  try {
    app_.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? 0 : kUsageError;
  }
  if (!chosen_) {
    fmt::print(stderr, "{}", app_.help());
    return kUsageError;
  }
  Output output(json_);
  if (const Status status = chosen_(output); !status.ok()) output.Fail(MessageOf(status));
  return output.Finish() ? 0 : 1;
}

CLI::Option* AddPaths(CLI::App& command, std::vector<std::string>& paths) {
  return command.add_option("PATH", paths, "Image files, or folders of them")
      ->required()
      ->type_name("");
}

CLI::Option* AddPrune(CLI::App& command, bool& prune) {
  return command.add_flag("--prune", prune,
                          "Delete the folder's stored images whose files are gone");
}

CLI::Option* AddNumber(CLI::App& command, const std::string& name,
                       const std::function<void(int)>& set, int least, int most,
                       const std::string& help) {
  return command.add_option_function<int>(name, set, help)
      ->type_name("N")
      ->check(CLI::Range(least, most).description(""));
}

CLI::Option* AddFile(CLI::App& command, const std::string& name, std::string& path,
                     const std::string& help) {
  // An unset shell variable must not switch a guard off.
  return command.add_option(name, path, help)
      ->type_name("FILE")
      ->check([](const std::string& given) {
        return std::string(given.empty() ? "the name is empty" : "");
      });
}

CLI::Option* AddAddress(CLI::App& command, const std::string& name, std::string& value,
                        const std::string& help) {
  return command.add_option(name, value, help)->type_name("HOST:PORT")->check(CheckAddress);
}

CLI::Option* AddSignatureFlags(CLI::App& command,
                               const std::function<v1::SignatureOptions*()>& options,
                               const std::string& purpose) {
  CLI::Option* distance = AddChoice<v1::Distance>(
      command, "--distance",
      {{"histogram", v1::DISTANCE_HISTOGRAM},
       {"ordered", v1::DISTANCE_ORDERED},
       {"levenshtein", v1::DISTANCE_LEVENSHTEIN}},
      [=](v1::Distance choice) { options()->set_distance(choice); },
      purpose + " histogram, ordered or levenshtein");
  const std::array flags = {
      AddChoice<v1::Costs>(
          command, "--costs",
          {{"hamming", v1::COSTS_HAMMING},
           {"structural", v1::COSTS_STRUCTURAL},
           {"learned", v1::COSTS_LEARNED}},
          [=](v1::Costs choice) { options()->set_costs(choice); },
          "hamming, structural or learned (default: learned, if any)"),
      AddNumber(
          command, "--points", [=](int points) { options()->set_points(points); }, 1, kMostPoints,
          "Points of each level (default: all, or 500 for levenshtein)"),
      AddNumber(
          command, "--levels", [=](int levels) { options()->set_levels(levels); }, 1,
          kSignatureLevels, "1 or 2 (default: 2)"),
      command.add_flag_callback(
          "--ignore-colour", [=] { options()->set_ignore_colour(true); }, "Compare masks alone")};
  const std::string group = "Simand and Jolion's signature";
  for (CLI::Option* flag : flags) flag->needs(distance)->group(group);
  return distance->group(group);
}

}  // namespace bocage::cli
