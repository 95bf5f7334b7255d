// Helpers for defining commands and flags. CLI11 is slow to compile, so only this folder uses it.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "cli/commands/commands.h"

namespace bocage::cli {

inline constexpr int kMaxThreads = 1024;

// Headings of the help, which lists each where its first member was defined.
inline constexpr const char* kCommonOptions = "Common options";
inline constexpr const char* kPapersOptions =
    "The papers' methods, to reproduce or compare with them; the defaults are more accurate";

class Parser {
 public:
  Parser();

  CLI::App& app() { return app_; }

  // Adds a command, and returns it with the options that its flags are to fill.
  template <typename Options>
  std::pair<CLI::App&, Options&> Define(CLI::App& parent, const std::string& name,
                                        Status (*run)(const Options&, const Common&, Output&),
                                        const std::string& summary, const std::string& examples) {
    const auto options = std::make_shared<Options>();
    CLI::App& command = *parent.add_subcommand(name, summary)->group("Commands");
    command.footer("Examples:\n" + examples);
    command.callback([=, this] {
      chosen_ = [=, this](Output& output) { return run(*options, common_, output); };
    });
    return {command, *options};
  }

  // A command that only groups sub-commands.
  CLI::App& DefineGroup(const std::string& name, const std::string& summary,
                        const std::string& examples);

  CLI::Option* AddDatabase(CLI::App& command);
  void AddThreads(CLI::App& command);
  void AddJson(CLI::App& command);
  void AddCredentials(CLI::App& command);
  // Those four, --server and --collection.
  void AddCommon(CLI::App& command);
  // Call these after AddCommon or AddJson. A command with --csv must set its CsvLayout.
  void AddCsv(CLI::App& command);
  CLI::Option* AddModelFile(CLI::App& command);

  // Returns the exit status.
  int Run(int argc, const char* const* argv);

 private:
  CLI::App app_{
      "Bocage learns to recognise your own objects, alone or in scenes, and finds similar images "
      "and copies.",
      "bocage"};
  Common common_;
  bool json_ = false;
  bool csv_ = false;
  std::function<Status(Output&)> chosen_;
};

void DefineTrainingCommands(Parser& parser);
void DefineRecognitionCommands(Parser& parser);
void DefineSearchCommands(Parser& parser);
void DefineStorageCommands(Parser& parser);
void DefineClusterCommands(Parser& parser);
void DefineRunCommands(Parser& parser);

// A required positional argument.
template <typename Value>
CLI::Option* AddArgument(CLI::App& command, const char* name, Value& value, const char* help) {
  return command.add_option(name, value, help)->required()->type_name("");
}

CLI::Option* AddPaths(CLI::App& command, std::vector<std::string>& paths);
// Makes "-" among these paths wrong usage, unless `allowed` holds once all options are read.
void RestrictStandardInput(CLI::App& command, const std::vector<std::string>& paths,
                           const std::function<bool()>& allowed, const std::string& why);
CLI::Option* AddLabelDepth(CLI::App& command, int* depth);
// Call it after AddLabelDepth.
CLI::Option* AddBoxes(CLI::App& command, bool& boxes);
CLI::Option* AddBackbone(CLI::App& command, std::string& folder);
CLI::Option* AddPrune(CLI::App& command, bool& prune);
CLI::Option* AddNumber(CLI::App& command, const std::string& name,
                       const std::function<void(int)>& set, int least, int most,
                       const std::string& help);
CLI::Option* AddFile(CLI::App& command, const std::string& name, std::string& path,
                     const std::string& help);
CLI::Option* AddFolder(CLI::App& command, const char* name, std::string& path, const char* help);
CLI::Option* AddAddress(CLI::App& command, const std::string& name, std::string& value,
                        const std::string& help);

template <typename Enum>
CLI::Option* AddChoice(CLI::App& command, const std::string& name,
                       const std::map<std::string, Enum>& choices,
                       const std::function<void(Enum)>& set, const std::string& help) {
  return command
      .add_option_function<std::string>(
          name, [=](const std::string& choice) { set(choices.at(choice)); }, help)
      ->type_name("NAME")
      ->check(CLI::IsMember(choices).description(""));
}

// Adds --distance, which it returns, and the flags that go with it. `options` is called only if one
// is given. Call it last, so that they end the help.
CLI::Option* AddSignatureFlags(CLI::App& command,
                               const std::function<v1::SignatureOptions*()>& options,
                               const std::string& purpose);

}  // namespace bocage::cli
