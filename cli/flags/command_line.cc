#include "cli/flags/command_line.h"

#include "cli/flags/parser.h"

namespace bocage::cli {
namespace {

void DefineInspect(Parser& parser) {
  auto [command, options] =
      parser.Define(parser.app(), "inspect", Inspect, "Draw what Bocage sees in an image",
                    "  bocage inspect photo.jpg --out seen/");
  command.add_option("IMAGE", options.image, "An image file")->required()->type_name("");
  command.add_option("--out", options.out, "Where to write the pictures")
      ->required()
      ->type_name("DIR");
  parser.AddJson(command);
}

}  // namespace

int RunCommandLine(int argc, const char* const* argv) {
  Parser parser;
  parser.app().set_version_flag("--version", "bocage " BOCAGE_VERSION);
  parser.app().footer(
      "Examples:\n"
      "  bocage train photos/          photos/ has a sub-folder for each class\n"
      "  bocage classify new.jpg\n"
      "  bocage detect bench.jpg      after train --backgrounds\n"
      "  bocage search new.jpg -k 5\n\n"
      "`bocage COMMAND --help` tells more. Any option can also come from the environment:\n"
      "BOCAGE_TOKEN_FILE gives --token-file.");
  DefineTrainingCommands(parser);
  DefineRecognitionCommands(parser);
  DefineSearchCommands(parser);
  DefineInspect(parser);
  DefineStorageCommands(parser);
  DefineClusterCommands(parser);
  return parser.Run(argc, argv);
}

}  // namespace bocage::cli
