#include "cli/flags/parser.h"
#include "core/learning/model.h"
#include "rpc/limits.h"

namespace bocage::cli {
namespace {

void DefineTrain(Parser& parser) {
  auto [command, options] =
      parser.Define(parser.app(), "train", Train, "Train a model on labelled images",
                    "  bocage train photos/        photos/bolt/*.jpg, photos/nut/*.jpg, ...\n"
                    "  bocage train desks/         scenes with boxes, for `bocage detect`\n"
                    "  bocage train                every stored image with a label or boxes\n"
                    "  bocage train parts/ --ignore-rotation --ignore-mirroring\n"
                    "  bocage train parts/ --backgrounds rooms/      to detect without boxes\n"
                    "  bocage train --extend --trees 320      add trees to the active model");
  v1::TrainingOptions* training = &options.training;
  CLI::Option* folder =
      AddArgument(command, "DIR", options.folder,
                  "A folder with a sub-folder for each class or with boxes, or a CSV list")
          ->required(false);
  AddLabelDepth(command, &options.label_depth)->needs(folder);
  AddBoxes(command, options.boxes)->needs(folder);
  AddPrune(command, options.prune)->needs(folder);
  AddBackbone(command, options.backbone);
  AddFile(command, "--backgrounds", options.backgrounds,
          "Photos that show none of the classes; with them, the model can detect")
      ->type_name("DIR");
  command
      .add_flag("--no-detector", options.no_detector,
                "Leave out the stored boxes and backgrounds, for a model that only classifies")
      ->excludes("--backgrounds");
  command.add_flag_callback(
      "--ignore-mirroring", [=] { training->set_ignore_mirroring(true); },
      "Treat mirror images as the same class");
  command.add_flag_callback(
      "--ignore-rotation", [=] { training->set_ignore_rotation(true); },
      "Treat any rotation as the same class");
  AddNumber(
      command, "--trees", [=](int trees) { training->set_trees(trees); }, 1, kMaxForestTrees,
      "How many trees to grow (default: 160, or more for tiny pictures)");
  command
      .add_option_function<uint64_t>(
          "--seed", [=](uint64_t seed) { training->set_seed(seed); },
          "Seeds every random choice (default: 0)")
      ->type_name("N");
  std::optional<std::string>* extend = &options.extend;
  command
      .add_option_function<std::string>(
          "--extend", [=](const std::string& model) { *extend = model; },
          "Add --trees to this model, from the same images (default: the active one)")
      ->expected(0, 1)
      ->type_name("[MODEL]")
      ->excludes(folder)
      ->excludes("--backbone", "--backgrounds", "--no-detector", "--seed", "--ignore-mirroring",
                 "--ignore-rotation");
  parser.AddCommon(command);
  command.add_flag("--detach", options.detach, "Leave the run to the server, and return at once")
      ->needs("--server");
  AddChoice<v1::Preset>(
      command, "--preset",
      {{"anchored", v1::PRESET_ANCHORED}, {"jedynak-fleuret", v1::PRESET_JEDYNAK_FLEURET}},
      [=](v1::Preset preset) { training->set_preset(preset); },
      "The kind of forest: anchored (default), or jedynak-fleuret for plain backdrops")
      ->excludes("--extend")
      ->group(kPapersOptions);
}

}  // namespace

void DefineTrainingCommands(Parser& parser) { DefineTrain(parser); }

void DefineRunCommands(Parser& parser) {
  CLI::App& runs = parser.DefineGroup("runs", "List, watch and cancel training runs",
                                      "  bocage runs list --server 127.0.0.1:7411\n"
                                      "  bocage runs watch 3 --server 127.0.0.1:7411");
  CLI::App& list =
      parser.Define(runs, "list", ListRuns, "List the collection's runs", "  bocage runs list")
          .first;
  parser.AddCommon(list);
  parser.AddCsv(list);
  const auto define = [&](const std::string& verb, auto run, const std::string& summary) {
    auto [command, options] =
        parser.Define(runs, verb, run, summary, "  bocage runs " + verb + " 3");
    AddArgument(command, "RUN", options.run, "A run's number");
    parser.AddCommon(command);
  };
  define("show", ShowRun, "Show a run and its workers");
  define("watch", WatchRun, "Show a run's progress until it ends");
  define("cancel", CancelRun, "Stop a run and discard its trees");
}

}  // namespace bocage::cli
