#include "cli/flags/parser.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <vector>

#include "cli/cores.h"
#include "cli/files.h"
#include "cli/flags/help.h"
#include "cli/text.h"
#include "core/features/signature/binarisation.h"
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
    return word.starts_with('-') && option.check_name(std::string(word.substr(0, word.find('='))));
  });
}

// Lets BOCAGE_TOKEN_FILE give --token-file, and so on. The command line wins, also over options
// that it excludes: --db overrides BOCAGE_SERVER.
void BindEnvironment(CLI::App& command, std::span<const char* const> words) {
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
    if (std::ranges::find(words, inner->get_name()) != words.end()) BindEnvironment(*inner, words);
  }
}

// An empty value is most often a shell variable that nobody set. Taken for the default, it would
// start a server with no tokens, or write to another database. Only a label may be empty.
void RefuseEmptyValues(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    if (option->get_expected_min() == 0 || option->check_name("--label")) continue;
    option->check([](const std::string& value) {
      return std::string(value.empty() ? "the value is empty" : "");
    });
  }
  for (CLI::App* inner : command.get_subcommands({})) RefuseEmptyValues(*inner);
}

// CLI11 ignores an empty variable, and from 2.4 an invalid one. Call this after parsing.
void RefuseIgnoredVariables(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets variables.
    const char* value = std::getenv(option->get_envname().c_str());
    if (option->count() > 0 || value == nullptr) continue;
    if (*value == '\0') {
      throw CLI::ValidationError(option->get_envname(),
                                 "the variable is empty; give it a value, or unset it");
    }
    option->add_result(value)->run_callback();  // Throws what is wrong with it.
  }
  for (CLI::App* inner : command.get_subcommands()) RefuseIgnoredVariables(*inner);
}

// CLI11 would give `--db=` the next word, and not an empty value.
std::vector<std::string> ArgumentsOf(std::span<const char* const> words) {
  std::vector<std::string> arguments;
  bool options_ended = false;
  for (const std::string_view word : words.subspan(1)) {
    options_ended = options_ended || word == "--";
    const bool is_bare =
        !options_ended && word.starts_with("--") && word.find('=') == word.size() - 1;
    if (is_bare) arguments.emplace_back(word.substr(0, word.size() - 1));
    arguments.emplace_back(is_bare ? "" : word);
  }
  return arguments;
}

}  // namespace

Parser::Parser() {
  common_.threads = std::min(CountCores(), kMaxThreads);
  app_.require_subcommand(0, 1);
  app_.failure_message(ExplainWrongUsage);
  app_.formatter(MakeHelpFormatter());
}

CLI::App& Parser::DefineGroup(const std::string& name, const std::string& summary,
                              const std::string& examples) {
  return *app_.add_subcommand(name, summary)
              ->group("Commands")
              ->require_subcommand(1)
              ->footer("Examples:\n" + examples);
}

CLI::Option* Parser::AddDatabase(CLI::App& command) {
  return AddFolder(command, "--db", common_.database, "The database folder (default: bocage.db)")
      ->group(kCommonOptions);
}

void Parser::AddThreads(CLI::App& command) {
  AddNumber(
      command, "--threads", [this](int threads) { common_.threads = threads; }, 1, kMaxThreads,
      "Threads in this process (default: one per available core)")
      ->group(kCommonOptions);
}

void Parser::AddJson(CLI::App& command) {
  command.add_flag("--json", json_, "Print one JSON object per line")->group(kCommonOptions);
}

void Parser::AddCsv(CLI::App& command) {
  command.add_flag("--csv", csv_, "Print a table for a spreadsheet")
      ->excludes("--json")
      ->group(kCommonOptions);
}

CLI::Option* Parser::AddModelFile(CLI::App& command) {
  return AddFile(command, "--model", common_.model_file, "Use this exported model, and no database")
      ->excludes("--db", "--server", "--collection");
}

void Parser::AddCredentials(CLI::App& command) {
  ClientSecrets& secrets = common_.secrets;
  for (CLI::Option* option :
       {AddFile(command, "--token-file", secrets.token,
                "File with the bearer token for the server"),
        command.add_flag("--tls", secrets.tls, "Use TLS, with the system's CA certificates"),
        AddFile(command, "--tls-ca", secrets.authorities,
                "Use TLS, with this CA certificate, in PEM"),
        command.add_flag("--insecure", secrets.insecure,
                         "Allow non-loopback addresses without TLS or tokens")}) {
    option->group("Connecting to a server");
  }
}

void Parser::AddCommon(CLI::App& command) {
  CLI::Option* database = AddDatabase(command);
  command.add_option("--server", common_.server, "Use this server instead of a local database")
      ->type_name("HOST:PORT")
      ->check([](const std::string& server) {
        return rpc::IsSocketAddress(server) ? "" : CheckAddress(server);
      })
      ->excludes(database)
      ->group(kCommonOptions);
  command
      .add_option("--collection", common_.collection,
                  "The set of images and models to use (default: default)")
      ->type_name("NAME")
      ->group(kCommonOptions)
      ->check([](const std::string& name) { return MessageOf(rpc::CheckCollectionId(name)); });
  AddThreads(command);
  AddJson(command);
  AddCredentials(command);
}

int Parser::Run(int argc, const char* const* argv) {
  const std::span words(argv, argc);
  BindEnvironment(app_, words);
  RefuseEmptyValues(app_);
  try {
    std::vector<std::string> arguments = ResolveCommand(app_, ArgumentsOf(words));
    std::ranges::reverse(arguments);  // As CLI11 takes them.
    app_.parse(arguments);
    RefuseIgnoredVariables(app_);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? 0 : kUsageError;
  }
  if (!chosen_) {
    fmt::print(stderr, "{}", app_.help());
    return kUsageError;
  }
  Output output(json_, csv_);
  return output.Finish(chosen_(output));
}

CLI::Option* AddPaths(CLI::App& command, std::vector<std::string>& paths) {
  return AddArgument(command, "PATH", paths,
                     "Image files, folders or CSV lists; - for an image on standard input");
}

void RestrictStandardInput(CLI::App& command, const std::vector<std::string>& paths,
                           const std::function<bool()>& allowed, const std::string& why) {
  command.parse_complete_callback([=, &paths] {
    if (std::ranges::count(paths, kStandardInput) > 0 && !allowed())
      throw CLI::ValidationError("-", why);
  });
}

CLI::Option* AddLabelDepth(CLI::App& command, int* depth) {
  return AddNumber(
      command, "--label-depth", [=](int levels) { *depth = levels; }, 1, 100,
      "How many levels of folders make a label: 1 for cats/day1, 2 for animals/cats");
}

CLI::Option* AddBoxes(CLI::App& command, bool& boxes) {
  return command
      .add_flag("--boxes", boxes, "Use the annotations, although the folders look like classes")
      ->excludes("--label-depth");
}

CLI::Option* AddBackbone(CLI::App& command, std::string& folder) {
  return AddFile(command, "--backbone", folder,
                 "A pretrained image model in ONNX, which the collection then keeps using")
      ->type_name("DIR");
}

CLI::Option* AddPrune(CLI::App& command, bool& prune) {
  return command.add_flag("--prune", prune,
                          "Delete stored images whose files are no longer in the folder");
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
  return command.add_option(name, path, help)->type_name("FILE");
}

CLI::Option* AddFolder(CLI::App& command, const char* name, std::string& path, const char* help) {
  return command.add_option(name, path, help)->type_name("DIR");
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
      purpose + " Simand and Jolion's histogram, ordered or levenshtein");
  const std::array flags = {
      AddChoice<v1::Costs>(
          command, "--costs",
          {{"hamming", v1::COSTS_HAMMING},
           {"structural", v1::COSTS_STRUCTURAL},
           {"learned", v1::COSTS_LEARNED}},
          [=](v1::Costs choice) { options()->set_costs(choice); },
          "Edit costs: hamming, structural or learned (default: learned, if any)"),
      AddNumber(
          command, "--points", [=](int points) { options()->set_points(points); }, 1, kMaxPoints,
          "Interest points per level (default: all, or 500 for levenshtein)"),
      AddNumber(
          command, "--levels", [=](int levels) { options()->set_levels(levels); }, 1,
          kSignatureLevels, "Pyramid levels: 1 or 2 (default: 2)"),
      command.add_flag_callback(
          "--ignore-colour", [=] { options()->set_ignore_colour(true); },
          "Compare the points' binary masks, and not their colours")};
  for (CLI::Option* flag : flags) flag->needs(distance)->group(kPapersOptions);
  return distance->group(kPapersOptions);
}

}  // namespace bocage::cli
