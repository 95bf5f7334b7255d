#include "cli/flags/command_line.h"

#include "cli/flags/parser.h"
#include "rpc/transport.h"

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

void DefineServe(Parser& parser) {
  auto [command, options] = parser.Define(
      parser.app(), "serve", Serve, "Serve a database over gRPC, and coordinate training",
      "  bocage serve --db parts.db\n"
      "  bocage serve --local-workers 0     leave training to `bocage worker`");
  options.listen = rpc::kDefaultAddress;
  AddAddress(command, "--listen", options.listen,
             fmt::format("Where to listen (default: {})", options.listen));
  AddNumber(
      command, "--local-workers",
      [workers = &options.local_workers](int count) { *workers = count; }, 0, kMostThreads,
      "Training threads in this process (default: as --threads)");
  parser.AddDatabase(command);
  parser.AddThreads(command);
}

void DefineWorker(Parser& parser) {
  auto [command, options] =
      parser.Define(parser.app(), "worker", Work, "Compute training tasks for a coordinator",
                    "  bocage worker --coordinator 127.0.0.1:7411 --threads 4");
  options.coordinator = rpc::kDefaultAddress;
  AddAddress(command, "--coordinator", options.coordinator,
             fmt::format("Where it listens (default: {})", options.coordinator));
  parser.AddThreads(command);
}

}  // namespace

int RunCommandLine(int argc, const char* const* argv) {
  Parser parser;
  parser.app().set_version_flag("--version", "bocage " BOCAGE_VERSION);
  parser.app().footer(
      "Examples:\n"
      "  bocage train photos/          photos/ has a sub-folder for each class\n"
      "  bocage classify new.jpg\n"
      "  bocage search new.jpg -k 5\n\n"
      "`bocage COMMAND --help` tells more.");
  DefineRecognitionCommands(parser);
  DefineSearchCommands(parser);
  DefineInspect(parser);
  DefineServe(parser);
  DefineWorker(parser);
  return parser.Run(argc, argv);
}

}  // namespace bocage::cli
