// Every flag and its help. This is the only file that pays for compiling CLI11.
#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <thread>

#include "cli/commands/commands.h"
#include "cli/text.h"
#include "core/forest/model.h"
#include "rpc/limits.h"
#include "rpc/names.h"
#include "rpc/transport.h"

namespace bocage::cli {
namespace {

constexpr int kUsageError = 2;
constexpr int kMostThreads = 1024;

std::string CheckAddress(const std::string& address) {
  const size_t colon = address.rfind(':');
  uint16_t port = 0;
  const bool valid = colon != std::string::npos && colon > 0 && !address.starts_with("http:") &&
                     CLI::detail::lexical_cast(address.substr(colon + 1), port);
  return valid ? "" : fmt::format("expected HOST:PORT, such as {}", rpc::kDefaultAddress);
}

CLI::Option* AddNumber(CLI::App& command, const std::string& name, int& value, int least, int most,
                       const std::string& help) {
  return command.add_option(name, value, help)
      ->type_name("N")
      ->check(CLI::Range(least, most).description(""));
}

CLI::Option* AddAddress(CLI::App& command, const std::string& name, std::string& value,
                        const std::string& help) {
  return command.add_option(name, value, help)->type_name("HOST:PORT")->check(CheckAddress);
}

template <typename Enum>
void AddChoice(CLI::App& command, const std::string& name,
               const std::map<std::string, Enum>& choices, std::function<void(Enum)> set,
               const std::string& help) {
  command
      .add_option_function<std::string>(
          name, [=](const std::string& choice) { set(choices.at(choice)); }, help)
      ->type_name("NAME")
      ->check(CLI::IsMember(choices).description(""));
}

class CommandLine {
 public:
  CommandLine() {
    common_.threads =
        std::clamp<int>(static_cast<int>(std::thread::hardware_concurrency()), 1, kMostThreads);
    app_.set_version_flag("--version", "bocage " BOCAGE_VERSION);
    app_.require_subcommand(0, 1);
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.footer(
        "Examples:\n"
        "  bocage train photos/          photos/ has a sub-folder for each class\n"
        "  bocage classify new.jpg\n"
        "  bocage search new.jpg -k 5\n\n"
        "`bocage COMMAND --help` tells more.");
    DefineTrain();
    DefineClassify();
    DefineEvaluate();
    DefineAdd();
    DefineSearch();
    DefineInspect();
    DefineModels();
    DefineServe();
    DefineWorker();
  }

  int Run(int argc, const char* const* argv) {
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

 private:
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

  CLI::Option* AddDatabase(CLI::App& command) {
    return command.add_option("--db", common_.database, "The database folder (default: bocage.db)")
        ->type_name("DIR");
  }

  void AddThreads(CLI::App& command) {
    AddNumber(command, "--threads", common_.threads, 1, kMostThreads,
              "Threads in this process (default: one for each core)");
  }

  void AddCommon(CLI::App& command) {
    CLI::Option* database = AddDatabase(command);
    AddAddress(command, "--server", common_.server, "Use this coordinator in place of a database")
        ->excludes(database);
    command.add_option("--collection", common_.collection, "The set of images and models to use")
        ->type_name("NAME")
        ->check([](const std::string& name) { return MessageOf(rpc::CheckCollectionId(name)); });
    AddThreads(command);
    command.add_flag("--json", json_, "Print one JSON object a line");
  }

  static void AddPaths(CLI::App& command, std::vector<std::string>& paths) {
    command.add_option("PATH", paths, "Image files, or folders of them")->required()->type_name("");
  }

  void DefineTrain() {
    auto [command, options] =
        Define(app_, "train", Train, "Learn to tell classes of images apart",
               "  bocage train photos/        photos/bolt/*.jpg, photos/nut/*.jpg, ...\n"
               "  bocage train                every labelled image that is stored\n"
               "  bocage train parts/ --ignore-rotation --ignore-mirroring\n"
               "  bocage train photos/ --preset jedynak-fleuret --trees 140");
    v1::TrainingOptions* training = &options.training;
    command.add_option("DIR", options.folder, "A folder with a sub-folder for each class")
        ->type_name("");
    command.add_flag_callback(
        "--ignore-mirroring", [=] { training->set_ignore_mirroring(true); },
        "A mirror image is of the same class");
    command.add_flag_callback(
        "--ignore-rotation", [=] { training->set_ignore_rotation(true); },
        "An image turned by any angle is of the same class");
    AddChoice<v1::Preset>(
        command, "--preset",
        {{"anchored", v1::PRESET_ANCHORED}, {"jedynak-fleuret", v1::PRESET_JEDYNAK_FLEURET}},
        [=](v1::Preset preset) { training->set_preset(preset); },
        "The kind of forest: anchored (default) or jedynak-fleuret");
    command
        .add_option_function<int>(
            "--trees", [=](int trees) { training->set_trees(trees); },
            "How many trees to grow (default: as the task needs)")
        ->type_name("N")
        ->check(CLI::Range(1, rpc::kMostTrees).description(""));
    command
        .add_option_function<uint64_t>(
            "--seed", [=](uint64_t seed) { training->set_seed(seed); },
            "Seeds every random choice (default: 0)")
        ->type_name("N");
    AddCommon(command);
  }

  void DefineClassify() {
    auto [command, options] = Define(app_, "classify", Classify, "Name what images show",
                                     "  bocage classify new.jpg more/\n"
                                     "  bocage classify new.jpg --explain why/");
    AddPaths(command, options.paths);
    command.add_option("--explain", options.explain, "Draw the evidence for each answer, in DIR")
        ->type_name("DIR");
    AddNumber(command, "--top", options.top, 1, kMostClasses,
              "How many of the likeliest classes to list (default: 3)");
    AddCommon(command);
  }

  void DefineEvaluate() {
    auto [command, options] =
        Define(app_, "evaluate", Evaluate, "Measure the model on labelled images",
               "  bocage evaluate test-photos/\n"
               "  bocage evaluate test-photos/ --report mistakes.html");
    command.add_option("--report", options.report, "Write a web page that shows the mistakes")
        ->type_name("FILE");
    command.add_option("DIR", options.folder, "A folder with a sub-folder for each class")
        ->required()
        ->type_name("");
    AddCommon(command);
  }

  void DefineAdd() {
    auto [command, options] =
        Define(app_, "add", Add, "Store images, for search and training",
               "  bocage add archive/         a sub-folder's name becomes its images' label\n"
               "  bocage add shot.jpg --label bolt --id part-118");
    AddPaths(command, options.paths);
    command.add_option("--label", options.label, "Give every image this label")->type_name("TEXT");
    command.add_option("--id", options.id, "The id of a single image (default: its absolute path)")
        ->type_name("TEXT");
    AddCommon(command);
  }

  void DefineSearch() {
    auto [command, options] = Define(app_, "search", Search, "Find stored images that look alike",
                                     "  bocage search query.jpg -k 5\n"
                                     "  bocage search queries/ --distance histogram --json");
    v1::SearchOptions* search = &options.search;
    AddPaths(command, options.paths);
    command
        .add_option_function<int>(
            "-k", [=](int k) { search->set_k(k); }, "How many matches to list (default: 10)")
        ->type_name("N")
        ->check(CLI::Range(1, rpc::kMostMatches).description(""));
    AddChoice<v1::Distance>(
        command, "--distance", {{"histogram", v1::DISTANCE_HISTOGRAM}},
        [=](v1::Distance distance) { search->set_distance(distance); },
        "How to compare signatures: histogram (default)");
    AddCommon(command);
  }

  void DefineInspect() {
    auto [command, options] = Define(app_, "inspect", Inspect, "Draw what Bocage sees in an image",
                                     "  bocage inspect photo.jpg --out seen/");
    command.add_option("IMAGE", options.image, "An image file")->required()->type_name("");
    command.add_option("--out", options.out, "Where to write the pictures")
        ->required()
        ->type_name("DIR");
    command.add_flag("--json", json_, "Print one JSON object");
  }

  void DefineModels() {
    CLI::App& models =
        *app_.add_subcommand("models", "List, switch, delete, export and import models")
             ->group("Commands")
             ->require_subcommand(1)
             ->footer("Examples:\n  bocage models list\n  bocage models rollback");
    const auto define = [&](const std::string& verb, auto run, const std::string& summary,
                            const std::string& example) {
      const auto defined = Define(models, verb, run, summary, "  bocage models " + verb + example);
      AddCommon(defined.first);
      return defined;
    };
    const auto add_model = [](std::pair<CLI::App&, ModelOptions&> defined, bool required) {
      defined.first
          .add_option("MODEL", defined.second.model,
                      required ? "A model's number" : "A model's number (default: the active one)")
          ->required(required)
          ->type_name("");
    };
    define("list", ListModels, "List the collection's models", "");
    add_model(define("show", ShowModel, "Show a model and its estimate", " 3"), false);
    add_model(define("activate", ActivateModel, "Make a model the one that classifies", " 3"),
              true);
    define("rollback", RollBackModel, "Go back to the model that was active before", "");
    add_model(define("delete", DeleteModel, "Delete a model that is not active", " 2"), true);

    const auto exporting =
        define("export", ExportModel, "Write a model to one file", " --out parts.bocage");
    add_model(exporting, false);
    exporting.first.add_option("--out", exporting.second.file, "The file to write")
        ->required()
        ->type_name("FILE");
    exporting.first.add_flag("--overwrite", exporting.second.overwrite,
                             "Replace the file if it exists");

    auto [command, options] =
        define("import", ImportModel, "Store and activate an exported model", " parts.bocage");
    command.add_option("FILE", options.file, "An exported model")->required()->type_name("");
  }

  void DefineServe() {
    auto [command, options] =
        Define(app_, "serve", Serve, "Serve a database over gRPC, and coordinate training",
               "  bocage serve --db parts.db\n"
               "  bocage serve --local-workers 0     leave training to `bocage worker`");
    options.listen = rpc::kDefaultAddress;
    AddAddress(command, "--listen", options.listen,
               fmt::format("Where to listen (default: {})", options.listen));
    AddNumber(command, "--local-workers", options.local_workers, 0, kMostThreads,
              "Training threads in this process (default: as --threads)");
    AddDatabase(command);
    AddThreads(command);
  }

  void DefineWorker() {
    auto [command, options] =
        Define(app_, "worker", Work, "Compute training tasks for a coordinator",
               "  bocage worker --coordinator 127.0.0.1:7411 --threads 4");
    options.coordinator = rpc::kDefaultAddress;
    AddAddress(command, "--coordinator", options.coordinator,
               fmt::format("Where it listens (default: {})", options.coordinator));
    AddThreads(command);
  }

  CLI::App app_{"Bocage learns to recognise your own objects, and finds similar images.", "bocage"};
  Common common_;
  bool json_ = false;
  std::function<Status(Output&)> chosen_;
};

}  // namespace

int RunCommandLine(int argc, const char* const* argv) { return CommandLine().Run(argc, argv); }

}  // namespace bocage::cli
