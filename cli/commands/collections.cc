#include <absl/strings/ascii.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/backbone_folder.h"
#include "cli/commands/commands.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

Json CollectionJson(const v1::Collection& collection) {
  return {{"collection", LastSegment(collection.name())},
          {"images", collection.image_count()},
          {"unindexed", collection.unindexed_count()},
          {"models", collection.model_count()},
          {"active_model",
           collection.active_model().empty() ? Json() : Json(collection.active_model())},
          {"backbone", AsJson(collection.backbone())}};
}

Table CollectionTable(const std::vector<v1::Collection>& collections) {
  Table table{
      .columns = {{"collection"}, {"images", true}, {"models", true}, {"active model", true}}};
  for (const v1::Collection& collection : collections) {
    table.rows.push_back(
        {LastSegment(collection.name()), std::to_string(collection.image_count()),
         std::to_string(collection.model_count()),
         collection.active_model().empty() ? "-" : LastSegment(collection.active_model())});
  }
  return table;
}

StatusOr<Client> OpenCollection(const CollectionOptions& options, Common common, Access use) {
  if (!options.name.empty()) common.collection = options.name;
  return Connect(common, use);
}

Status ConfirmDeletion(const std::string& what) {
  if (isatty(STDIN_FILENO) == 0) {
    return Error(Code::kFailedPrecondition, "this would delete {} for good; add --yes to do it",
                 what);
  }
  fmt::print(stderr, "Delete {} for good? [y/N] ", what);
  std::string answer;
  std::getline(std::cin, answer);
  answer = absl::AsciiStrToLower(absl::StripAsciiWhitespace(answer));
  if (answer == "y" || answer == "yes") return OkStatus();
  return Error(Code::kCancelled, "nothing was deleted");
}

}  // namespace

Status ListCollections(const NoOptions& /*options*/, const Common& common, Output& output) {
  output.SetCsvLayout({.columns = {{"collection"}, {"images"}, {"models"}, {"active_model"}}});
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  ASSIGN_OR_RETURN(const auto collections, client.ListCollections());
  if (collections.empty()) output.Note("There is no collection yet; `bocage add PATH` makes one.");
  if (output.json()) {
    for (const v1::Collection& each : collections) output.PrintJson(CollectionJson(each));
  } else {
    output.PrintTable(CollectionTable(collections));
  }
  return OkStatus();
}

Status ShowCollection(const CollectionOptions& options, const Common& common, Output& output) {
  output.SetCsvLayout({.columns = {{"label"}, {"images"}}, .items = "labels"});
  ASSIGN_OR_RETURN(const Client client, OpenCollection(options, common, Access::kRead));
  ASSIGN_OR_RETURN(const v1::Collection collection, client.GetCollection());
  if (output.json()) {
    Json object = CollectionJson(collection);
    object["labels"] = Json::array();
    for (const v1::LabelCount& count : collection.labels()) {
      object["labels"].push_back({{"label", count.label()}, {"images", count.image_count()}});
    }
    output.PrintJson(object);
    return OkStatus();
  }
  output.PrintTable(CollectionTable({collection}));
  if (collection.has_backbone())
    output.PrintLine(fmt::format("The backbone is {}.", Describe(collection.backbone())));
  if (collection.unindexed_count() > 0)
    output.PrintLine(
        fmt::format("Not yet indexed: {}.", Count(collection.unindexed_count(), "image")));
  Table labels{.columns = {{"label"}, {"images", true}}};
  for (const v1::LabelCount& count : collection.labels()) {
    labels.rows.push_back(
        {count.label().empty() ? "(none)" : count.label(), std::to_string(count.image_count())});
  }
  if (!labels.rows.empty()) output.PrintLine();
  output.PrintTable(labels);
  return OkStatus();
}

Status DeleteCollection(const CollectionOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, OpenCollection(options, common, Access::kWrite));
  if (!options.yes) {
    ASSIGN_OR_RETURN(const v1::Collection collection, client.GetCollection());
    RETURN_IF_ERROR(ConfirmDeletion(fmt::format(
        "the collection '{}', with {} and {},", options.name,
        Count(collection.image_count(), "image"), Count(collection.model_count(), "model"))));
  }
  RETURN_IF_ERROR(client.DeleteCollection());
  output.Print({{"deleted", options.name}},
               fmt::format("Deleted the collection '{}'.", options.name));
  return OkStatus();
}

}  // namespace bocage::cli
