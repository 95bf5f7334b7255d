#include "cli/flags/parser.h"
#include "rpc/names.h"

namespace bocage::cli {
namespace {

CLI::Option* AddCollectionName(CLI::App& command, std::string& name, const std::string& help) {
  return command.add_option("NAME", name, help)->type_name("")->check([](const std::string& given) {
    return MessageOf(rpc::CheckCollectionId(given));
  });
}

// The common options of a command that acts on the whole database.
void AddWholeDatabase(Parser& parser, CLI::App& command) {
  parser.AddCommon(command);
  command.remove_option(command.get_option("--collection"));
}

void DefineCollections(Parser& parser) {
  CLI::App& group = parser.DefineGroup("collections", "List, show and delete collections",
                                       "  bocage collections list\n"
                                       "  bocage collections delete drafts");
  CLI::App& list = parser
                       .Define(group, "list", ListCollections, "List the collections",
                               "  bocage collections list")
                       .first;
  AddWholeDatabase(parser, list);
  parser.AddCsv(list);

  auto [show, shown] =
      parser.Define(group, "show", ShowCollection, "Count a collection's images by label",
                    "  bocage collections show parts");
  AddCollectionName(show, shown.name, "A collection (default: that of --collection)");
  parser.AddCommon(show);
  parser.AddCsv(show);

  auto [erase, erased] = parser.Define(
      group, "delete", DeleteCollection, "Delete a collection's images, models and runs",
      "  bocage collections delete drafts\n  bocage collections delete drafts --yes");
  AddCollectionName(erase, erased.name, "The collection")->required();
  erase.add_flag("--yes", erased.yes, "Do not ask for confirmation");
  AddWholeDatabase(parser, erase);
}

void DefineBackbone(Parser& parser) {
  CLI::App& group =
      parser.DefineGroup("backbone", "Show, change or remove a collection's pretrained network",
                         "  hf download Xenova/dinov2-small onnx/model_quantized.onnx \\\n"
                         "      preprocessor_config.json --local-dir dinov2-small      after pip "
                         "install huggingface_hub\n"
                         "  bocage train photos/ --backbone dinov2-small/\n"
                         "  bocage backbone remove");
  parser.AddCommon(
      parser.Define(group, "show", ShowBackbone, "Say which it has", "  bocage backbone show")
          .first);
  auto [set, options] =
      parser.Define(group, "set", SetBackbone, "Give it one, in place of any other",
                    "  bocage backbone set dinov2-small/");
  AddArgument(set, "DIR", options.folder, "A folder with model.onnx and preprocessor_config.json");
  parser.AddCommon(set);
  parser.AddCommon(parser
                       .Define(group, "remove", RemoveBackbone,
                               "Go on without one; models keep theirs", "  bocage backbone remove")
                       .first);
}

void DefineBackup(Parser& parser) {
  auto [command, options] =
      parser.Define(parser.app(), "backup", BackUp, "Write the whole database to one file",
                    "  bocage backup monday.backup\n"
                    "  bocage backup backups/ --keep 7 --server 127.0.0.1:7411");
  AddArgument(command, "PATH", options.path, "The file, or a folder for a file with a dated name");
  command.add_flag("--overwrite", options.overwrite, "Replace the file if it exists");
  AddNumber(
      command, "--keep", [keep = &options.keep](int count) { *keep = count; }, 1, 1'000'000,
      "Keep only the newest N dated backups in the folder");
  AddWholeDatabase(parser, command);
}

void DefineRestore(Parser& parser) {
  auto [command, options] =
      parser.Define(parser.app(), "restore", Restore, "Make a database from a backup",
                    "  bocage restore monday.backup --db restored.db\n"
                    "  bocage restore monday.backup --overwrite");
  AddArgument(command, "FILE", options.path, "A backup");
  command.add_flag("--overwrite", options.overwrite, "Replace the database if it exists");
  parser.AddDatabase(command);
  parser.AddJson(command);
}

}  // namespace

void DefineStorageCommands(Parser& parser) {
  DefineCollections(parser);
  DefineBackbone(parser);
  DefineBackup(parser);
  DefineRestore(parser);
  AddWholeDatabase(parser, parser
                               .Define(parser.app(), "check", CheckDatabase,
                                       "Check the whole database for damage",
                                       "  bocage check\n  bocage check --server 127.0.0.1:7411")
                               .first);
}

}  // namespace bocage::cli
