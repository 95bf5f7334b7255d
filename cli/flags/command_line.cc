#include "cli/flags/command_line.h"

#include <initializer_list>

#include "cli/flags/help.h"
#include "cli/flags/parser.h"

namespace bocage::cli {
namespace {

void DefineInspect(Parser& parser) {
  auto [command, options] =
      parser.Define(parser.app(), "inspect", Inspect, "Draw the stages of an image's analysis",
                    "  bocage inspect photo.jpg --out seen/");
  AddArgument(command, "IMAGE", options.image, "An image file, or - for standard input");
  AddFolder(command, "--out", options.out, "Where to write the pictures")->required();
  parser.AddJson(command);
}

void DefineLearnCosts(Parser& parser) {
  parser.AddCommon(parser
                       .Define(parser.app(), "learn-costs", LearnCosts,
                               "Learn edit costs from labels, for Simand and Jolion's --distance",
                               "  bocage learn-costs")
                       .first);
}

// The everyday commands stay under the first heading.
void GroupCommands(CLI::App& app) {
  const auto group = [&](const char* heading, std::initializer_list<const char*> names) {
    for (const char* name : names) app.get_subcommand(name)->group(heading);
  };
  group("Database commands", {"models", "images", "dismissals", "collections", "backbone", "backup",
                              "restore", "check", "reindex"});
  group("Server commands", {"serve", "worker", "runs"});
  group("Commands for studying the methods", {"inspect", "learn-costs"});
}

}  // namespace

int RunCommandLine(int argc, const char* const* argv) {
  Parser parser;
  parser.app().set_version_flag("--version", "bocage " BOCAGE_VERSION);
  parser.app().footer(
      "Examples:\n"
      "  bocage train photos/          photos/ has a sub-folder for each class\n"
      "  bocage classify inbox/ --sort-into sorted/\n"
      "  bocage detect bench.jpg       after training on scenes with boxes\n"
      "  bocage search new.jpg -k 5\n"
      "  bocage audit photos/\n\n"
      "`bocage help COMMAND` describes a command. Any option can be set in the environment:\n"
      "BOCAGE_TOKEN_FILE sets --token-file.");
  DefineTrainingCommands(parser);
  DefineRecognitionCommands(parser);
  DefineSearchCommands(parser);
  DefineStorageCommands(parser);
  DefineClusterCommands(parser);
  DefineRunCommands(parser);
  DefineInspect(parser);
  DefineLearnCosts(parser);
  DefineHelp(parser.app());
  GroupCommands(parser.app());
  return parser.Run(argc, argv);
}

}  // namespace bocage::cli
