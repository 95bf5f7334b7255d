#include "cli/flags/parser.h"
#include "core/learning/model.h"
#include "rpc/limits.h"

namespace bocage::cli {
namespace {

CLI::Option* AddNearestSignature(CLI::App& command, v1::ClassifyOptions* options) {
  return AddSignatureFlags(
      command, [=] { return options->mutable_nearest_signature(); },
      "Use the nearest stored image, by");
}

void AddShare(CLI::App& command, const std::string& name, const std::function<void(float)>& set,
              const std::string& description) {
  command.add_option_function<float>(name, set, description)
      ->type_name("P")
      ->check(CLI::Range(0.0, 1.0).description(""));
}

void AddDecisionFlags(CLI::App& command, v1::ClassifyOptions* options) {
  AddShare(
      command, "--min-confidence", [=](float least) { options->set_min_confidence(least); },
      "Call an answer of less confidence unknown, from 0 to 1 (default: 0)");
  AddShare(
      command, "--strictness", [=](float strictness) { options->set_strictness(strictness); },
      "How readily an unfamiliar image is called unknown, from 0 to 1 (default: 0.5)");
}

void DefineClassify(Parser& parser) {
  auto [command, options] =
      parser.Define(parser.app(), "classify", Classify, "Name the class of each image",
                    "  bocage classify new.jpg more/\n"
                    "  bocage classify inbox/ --sort-into sorted/\n"
                    "  bocage classify inbox/ --model parts.bocage --csv > answers.csv\n"
                    "  bocage classify new.jpg --explain why/");
  AddPaths(command, options.paths);
  CLI::Option* sort_into =
      AddFolder(command, "--sort-into", options.sort_into,
                "Copy each file to its label's folder in DIR, or to _unknown; replaces nothing");
  command
      .add_flag("--link", options.link, "Sort with hard links, which take no space, where possible")
      ->needs(sort_into);
  RestrictStandardInput(
      command, options.paths, [folder = &options.sort_into] { return folder->empty(); },
      "--sort-into needs files, not standard input");
  AddFolder(command, "--explain", options.explain,
            "Write heat maps of the evidence to this folder");
  v1::ClassifyOptions* classify = &options.classify;
  AddNumber(
      command, "--top", [=](int top) { classify->set_top(top); }, 1, kMaxClasses,
      "How many of the likeliest classes to list (default: 3)");
  AddDecisionFlags(command, classify);
  command.add_flag("--fail-on-unknown", options.fail_on_unknown,
                   "Exit with status 3 if an image is unknown");
  parser.AddCommon(command);
  parser.AddCsv(command);
  CLI::Option* model = parser.AddModelFile(command);
  AddNearestSignature(command, classify)->excludes("--explain")->excludes(model);
}

void AddMinSize(CLI::App& command, const std::function<void(int)>& set) {
  AddNumber(
      command, "--min-size", set, 1, rpc::kMaxObjectSize,
      "The longer side of the smallest object to detect, in pixels (default: chosen for you)");
}

void DefineDetect(Parser& parser) {
  auto [command, options] = parser.Define(
      parser.app(), "detect", Detect, "Find and name the objects in scenes",
      "  bocage train desks/      first: scenes with boxes, or cut-outs and --backgrounds\n"
      "  bocage detect bench.jpg more/ --draw boxes/\n"
      "  bocage detect more/ --model parts.bocage --count --csv > counts.csv\n"
      "  bocage detect more/ --out more/ --format yolo      propose labels");
  AddPaths(command, options.paths);
  AddFolder(command, "--draw", options.draw, "Write the images with their boxes to this folder");
  command.add_flag("--count", options.count,
                   "Print how many there are of each class, not their boxes");
  CLI::Option* out =
      AddFolder(command, "--out", options.out,
                "Write the boxes to this folder as annotations; no file is replaced");
  AddChoice<AnnotationFormat>(
      command, "--format",
      {{"coco", AnnotationFormat::kCoco},
       {"voc", AnnotationFormat::kVoc},
       {"yolo", AnnotationFormat::kYolo}},
      [format = &options.format](AnnotationFormat chosen) { *format = chosen; },
      "Their format: coco (the default), voc or yolo")
      ->needs(out);
  v1::DetectOptions* detect = &options.detect;
  AddShare(
      command, "--min-confidence", [=](float least) { detect->set_min_confidence(least); },
      "The minimum confidence of an object, from 0 to 1 (default: 0.5)");
  AddMinSize(command, [=](int size) { detect->set_min_size(size); });
  RestrictStandardInput(
      command, options.paths, [folder = &options.out] { return folder->empty(); },
      "--out needs files, not standard input");
  parser.AddCommon(command);
  parser.AddCsv(command);
  parser.AddModelFile(command);
}

void DefineEvaluate(Parser& parser) {
  auto [command, options] = parser.Define(parser.app(), "evaluate", Evaluate,
                                          "Measure the model's accuracy on labelled images",
                                          "  bocage evaluate test-photos/\n"
                                          "  bocage evaluate test-photos/ --report mistakes.html");
  AddFile(command, "--report", options.report, "Write a web page that shows the mistakes");
  AddDecisionFlags(command, &options.classify);
  command.get_option("--min-confidence")
      ->description(
          "The least confidence that counts, from 0 to 1 (default: 0, or for scenes 0.5)");
  AddLabelDepth(command, &options.label_depth);
  AddMinSize(command, [size = &options.min_size](int given) { *size = given; });
  AddBoxes(command, options.boxes);
  AddArgument(command, "DIR", options.path,
              "A folder with a sub-folder for each class or with boxes, or a CSV list");
  parser.AddCommon(command);
  parser.AddCsv(command);
  CLI::Option* model = parser.AddModelFile(command);
  AddNearestSignature(command, &options.classify)->excludes("--boxes")->excludes(model);
}

void DefineModels(Parser& parser) {
  CLI::App& models = parser.DefineGroup("models", "List, switch, delete, export and import models",
                                        "  bocage models list\n  bocage models rollback");
  const auto define = [&](const std::string& verb, auto run, const std::string& summary,
                          const std::string& example) {
    const auto defined =
        parser.Define(models, verb, run, summary, "  bocage models " + verb + example);
    parser.AddCommon(defined.first);
    return defined;
  };
  const auto add_model = [](std::pair<CLI::App&, ModelOptions&> defined, bool required) {
    AddArgument(defined.first, "MODEL", defined.second.model,
                required ? "A model's number" : "A model's number (default: the active one)")
        ->required(required);
  };
  parser.AddCsv(define("list", ListModels, "List the collection's models", "").first);
  add_model(define("show", ShowModel, "Show a model and its estimated accuracy", " 3"), false);
  add_model(define("activate", ActivateModel, "Use this model to classify and detect", " 3"), true);
  define("rollback", RollBackModel, "Go back to the model that was active before", "");
  add_model(define("delete", DeleteModel, "Delete a model that is not active", " 2"), true);

  const auto exporting =
      define("export", ExportModel, "Write a model to one file", " --out parts.bocage");
  add_model(exporting, false);
  AddFile(exporting.first, "--out", exporting.second.file, "The file to write")->required();
  exporting.first.add_flag("--overwrite", exporting.second.overwrite,
                           "Replace the file if it exists");

  auto [command, options] =
      define("import", ImportModel, "Store and activate an exported model", " parts.bocage");
  AddArgument(command, "FILE", options.file, "An exported model");
}

}  // namespace

void DefineRecognitionCommands(Parser& parser) {
  DefineClassify(parser);
  DefineDetect(parser);
  DefineEvaluate(parser);
  DefineModels(parser);
}

}  // namespace bocage::cli
