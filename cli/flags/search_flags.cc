#include <utility>

#include "cli/flags/parser.h"
#include "cli/text.h"
#include "engine/limits.h"

namespace bocage::cli {
namespace {

using Words = std::vector<std::string>;

// A flag that may be repeated, and takes one word each time.
CLI::Option* AddRepeated(CLI::App& command, const std::string& name,
                         const std::function<void(const std::string&)>& take,
                         const std::string& help) {
  const auto take_all = [=](const Words& words) { std::ranges::for_each(words, take); };
  return command.add_option_function<Words>(name, take_all, help)
      ->allow_extra_args(false)
      ->type_name("TEXT");
}

void AddPairs(CLI::App& command, const std::string& name, Metadata* pairs,
              const std::string& help) {
  const auto take = [=](const std::string& pair) {
    const size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw CLI::ValidationError(name, "expected KEY=VALUE");
    const std::string key = AsText(pair.substr(0, equals));
    if (pairs->contains(key))
      throw CLI::ValidationError(name, "the key " + key + " is given twice");
    (*pairs)[key] = AsText(pair.substr(equals + 1));
  };
  AddRepeated(command, name, take, help)->type_name("KEY=VALUE");
}

void AddFilter(CLI::App& command, v1::Filter* filter) {
  AddRepeated(
      command, "--label", [=](const std::string& label) { filter->add_labels(AsText(label)); },
      "Only stored images with this label; if repeated, any may match");
  AddPairs(command, "--where", filter->mutable_metadata(),
           "Only stored images with this metadata; if repeated, all must match");
}

void DefineAdd(Parser& parser) {
  auto [command, options] =
      parser.Define(parser.app(), "add", Add, "Store images, for search and training",
                    "  bocage add archive/         a sub-folder's name becomes its images' label\n"
                    "  bocage add parts.csv        columns: path, label, id, and any metadata\n"
                    "  bocage add shot.jpg --label bolt --id part-118 --meta line=2");
  AddPaths(command, options.paths);
  command.add_option("--label", options.label, "Give every image this label")->type_name("TEXT");
  AddLabelDepth(command, &options.label_depth)->excludes("--label");
  AddBoxes(command, options.boxes)->excludes("--label");
  AddPrune(command, options.prune);
  AddBackbone(command, options.backbone);
  command.add_flag("--detach", options.detach,
                   "Do not wait for a server's workers to index the images");
  AddPairs(command, "--meta", &options.metadata, "Give every image this metadata; may be repeated");
  command.add_option("--id", options.id, "The id of a single image (default: its absolute path)")
      ->type_name("TEXT");
  RestrictStandardInput(
      command, options.paths, [id = &options.id] { return !id->empty(); },
      "an image on standard input needs --id");
  parser.AddCommon(command);
  parser.AddCsv(command);
}

void AddRegion(CLI::App& command, std::optional<v1::Region>* region) {
  const auto set = [=](const std::array<int, 4>& numbers) {
    v1::Region& box = region->emplace();
    box.set_x(numbers[0]);
    box.set_y(numbers[1]);
    box.set_width(numbers[2]);
    box.set_height(numbers[3]);
  };
  command
      .add_option_function<std::array<int, 4>>("--region", set,
                                               "Search with this part of the query, in pixels")
      ->delimiter(',')
      ->type_name("X,Y,W,H");
}

void DefineSearch(Parser& parser) {
  auto [command, options] = parser.Define(
      parser.app(), "search", Search, "Find copies, pictures of the same thing, and similar images",
      "  bocage search query.jpg -k 5\n"
      "  bocage search shelf.jpg --draw found/\n"
      "  bocage search query.jpg --copies\n"
      "  bocage search query.jpg --region 120,40,300,200 --label bolt --where line=2\n"
      "  bocage search --id archive/17.jpg --by-model");
  SearchOptions* asked = &options;
  v1::SearchOptions* search = &options.search;
  AddPaths(command, options.paths)->required(false);
  AddRepeated(
      command, "--id", [=](const std::string& id) { asked->ids.push_back(id); },
      "Search with this stored image; may be repeated");
  AddRegion(command, &options.region);
  AddNumber(
      command, "-k", [=](int k) { search->set_k(k); }, 1, engine::kMaxMatches,
      "How many matches to list (default: 10)");
  CLI::Option* copies = command.add_flag_callback(
      "--copies", [=] { search->mutable_copies(); }, "Only confirmed copies, edited or not");
  CLI::Option* by_model = command
                              .add_flag_callback(
                                  "--by-model", [=] { search->mutable_by_model(); },
                                  "Rank by the active model's measure of similarity")
                              ->excludes(copies);
  AddFolder(command, "--draw", options.draw,
            "Write each query, with its matches' outlines and points, to this folder");
  command.add_flag_callback(
      "--matched-points", [=] { search->set_points(true); },
      "With --json, list the points that match");
  command.add_flag_callback(
      "--complete", [=] { search->set_complete(true); },
      "Also search the images that a server has yet to index");
  AddFilter(command, search->mutable_filter());
  parser.AddCommon(command);
  parser.AddCsv(command);
  AddSignatureFlags(
      command, [=] { return search->mutable_signature(); }, "Rank by")
      ->excludes(copies, by_model);
  command.parse_complete_callback([=] {
    if (asked->paths.empty() && asked->ids.empty()) throw CLI::RequiredError("PATH or --id");
  });
}

void DefineDuplicates(Parser& parser) {
  auto [command, options] = parser.Define(
      parser.app(), "duplicates", Duplicates, "List groups of duplicate images; deletes nothing",
      "  bocage duplicates --report copies.html\n"
      "  bocage duplicates --shots        also edited copies, and bursts\n"
      "  bocage duplicates incoming/      which of these does the collection have?\n"
      "  bocage duplicates a/ b/ --no-db  compare these with each other\n"
      "  bocage dismissals add A B        never list this pair again");
  CLI::Option* paths =
      AddPaths(command, options.paths)
          ->required(false)
          ->description(
              "Files or folders to check against the collection or, if there is no "
              "database, against each other");
  v1::Relation* widest = &options.widest;
  command.add_flag_callback(
      "--edited", [=] { *widest = std::max(*widest, v1::RELATION_EDITED); },
      "Also copies that add something, such as a caption or other colours");
  command.add_flag_callback(
      "--shots", [=] { *widest = v1::RELATION_SHOT; },
      "Also edited copies, and other shots of the same scene");
  CLI::Option* no_database = command
                                 .add_flag("--no-db", options.no_database,
                                           "Compare the files with each other, and use no database")
                                 ->needs(paths);
  AddFile(command, "--report", options.report, "Write a web page that shows the groups");
  AddFilter(command, &options.filter);
  // It may be a listed file's own bytes, and that file would then pass for a spare copy.
  RestrictStandardInput(
      command, options.paths, [] { return false; },
      "`duplicates` needs files; for standard input, use `search --copies`");
  parser.AddCommon(command);
  parser.AddCsv(command);
  no_database->excludes("--db", "--server", "--collection", "--label", "--where");
}

void DefineAudit(Parser& parser) {
  auto [command, options] = parser.Define(
      parser.app(), "audit", Audit, "Check a data set for duplicates, leaks and wrong labels",
      "  bocage audit photos/      class folders, train/ and test/, boxes, or no labels\n"
      "  bocage audit parts.csv --report parts.html --csv > findings.csv");
  AddArgument(command, "DIR", options.path, "A folder, or a CSV list; no database is used");
  AddFile(command, "--report", options.report, "The web page to write (default: audit.html)");
  AddBackbone(command, options.backbone)
      ->description("A pretrained image model in ONNX, to judge labels and outliers by");
  AddLabelDepth(command, &options.label_depth);
  AddBoxes(command, options.boxes);
  command.add_flag("--no-labels", options.no_labels, "The folders are not classes")
      ->excludes("--label-depth", "--boxes");
  parser.AddThreads(command);
  parser.AddJson(command);
  parser.AddCsv(command);
}

void DefineDismissals(Parser& parser) {
  CLI::App& dismissals = parser.DefineGroup(
      "dismissals", "Keep pairs of images from being listed as duplicates",
      "  bocage dismissals add archive/17.jpg archive/18.jpg\n  bocage dismissals list");
  const auto define_for_pair = [&](const std::string& verb, auto run, const std::string& summary) {
    auto [command, options] =
        parser.Define(dismissals, verb, run, summary,
                      "  bocage dismissals " + verb + " archive/17.jpg archive/18.jpg");
    AddArgument(command, "IMAGE", options.first, "A stored image's id, or the path of a file");
    AddArgument(command, "OTHER", options.second, "The other one of the pair");
    parser.AddCommon(command);
  };
  define_for_pair("add", AddDismissal, "Dismiss a pair, wherever its files are moved");
  CLI::App& list = parser
                       .Define(dismissals, "list", ListDismissals, "List the dismissed pairs",
                               "  bocage dismissals list")
                       .first;
  parser.AddCommon(list);
  parser.AddCsv(list);
  define_for_pair("delete", DeleteDismissal, "Let a dismissed pair be listed again");
}

void DefineImages(Parser& parser) {
  CLI::App& images = parser.DefineGroup(
      "images", "List, relabel and delete stored images",
      "  bocage images list --label bolt\n  bocage images delete archive/17.jpg");
  const auto define = [&](const std::string& verb, auto run, const std::string& summary,
                          const std::string& example) {
    return parser.Define(images, verb, run, summary, "  bocage images " + verb + example);
  };
  const auto add_ids = [&](std::pair<CLI::App&, ImageOptions&> defined) {
    AddArgument(defined.first, "ID", defined.second.ids,
                "Ids, or the paths that images were added by");
    parser.AddCommon(defined.first);
  };
  auto [list, list_options] =
      define("list", ListImages, "List images in order of id", " --where line=2");
  AddFilter(list, &list_options.filter);
  parser.AddCommon(list);
  parser.AddCsv(list);
  const auto showing =
      define("show", ShowImages, "Show images' labels, sizes and metadata", " archive/17.jpg");
  add_ids(showing);
  parser.AddCsv(showing.first);

  const auto updating = define("update", UpdateImages, "Change images' label or metadata",
                               " archive/17.jpg --label nut --meta checked=yes");
  v1::BatchUpdateImagesRequest* update = &updating.second.update;
  updating.first
      .add_option_function<std::string>(
          "--label", [=](const std::string& label) { update->set_label(AsText(label)); },
          "The new label; \"\" for none")
      ->type_name("TEXT");
  AddPairs(updating.first, "--meta", update->mutable_metadata(),
           "Set a key, or with KEY= remove it; may be repeated");
  updating.first.add_flag_callback(
      "--no-boxes", [=] { update->set_clear_annotation(true); },
      "Remove the boxes, so that it is no scene to train on");
  updating.first.parse_complete_callback([=] {
    if (!update->has_label() && update->metadata().empty() &&
        !std::as_const(*update).clear_annotation())
      throw CLI::RequiredError("--no-boxes, --label or --meta");
  });
  add_ids(updating);
  add_ids(define("delete", DeleteImages, "Delete images from the collection, not their files",
                 " archive/17.jpg"));
}

void DefineReindex(Parser& parser) {
  auto [command, options] = parser.Define(
      parser.app(), "reindex", Reindex, "Recompute missing, outdated or damaged search features",
      "  bocage reindex\n"
      "  bocage reindex --unindexed --server 127.0.0.1:7411   wait after `add --detach`");
  ReindexOptions* request = &options;
  CLI::Option* unindexed = command.add_flag_callback(
      "--unindexed", [=] { request->set_unindexed_only(true); },
      "Only wait for the images that are yet to be indexed");
  command
      .add_flag_callback(
          "--verify", [=] { request->set_verify_pictures(true); },
          "Also read every stored picture, and name those that are damaged")
      ->excludes(unindexed);
  parser.AddCommon(command);
}

}  // namespace

void DefineSearchCommands(Parser& parser) {
  DefineAdd(parser);
  DefineSearch(parser);
  DefineDuplicates(parser);
  DefineAudit(parser);
  DefineImages(parser);
  DefineDismissals(parser);
  DefineReindex(parser);
}

}  // namespace bocage::cli
