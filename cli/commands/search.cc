#include <nlohmann/json.hpp>

#include "cli/commands/batches.h"
#include "cli/drawing_folder.h"
#include "cli/matches.h"
#include "cli/stored_files.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

v1::Query Within(const std::optional<v1::Region>& region, v1::Query query) {
  if (region) *query.mutable_region() = *region;
  return query;
}

// The stored picture is still a copy of the query, but its file is no longer identical to it.
void DowngradeChangedFiles(v1::SearchResult& result, Output& output) {
  for (v1::Match& match : *result.mutable_matches()) {
    if (match.kinship() != v1::KINSHIP_IDENTICAL || !HasChanged(match.image())) continue;
    match.set_kinship(v1::KINSHIP_COPY);
    output.Note(
        fmt::format("{} has changed since it was added; add it again.", match.image().id()));
  }
}

Json MatchesAsJson(const std::string& query, const v1::SearchResult& result,
                   const std::filesystem::path& drawing) {
  Json object = {{"image", query}, {"matches", Json::array()}};
  for (const v1::Match& match : result.matches()) object["matches"].push_back(AsJson(match));
  if (!drawing.empty()) object["drawing"] = AsText(drawing);
  return object;
}

void PrintMatches(const std::string& query, const v1::SearchResult& result, bool copies,
                  Output& output) {
  if (result.matches().empty()) {
    return output.PrintLine(copies ? fmt::format("No copy of {}.", query)
                                   : fmt::format("No stored image to compare {} with.", query));
  }
  output.PrintLine(fmt::format("{} {}:", copies ? "Copies of" : "Like", query));
  Table table{.columns = {{"score", true}, {"label"}, {"id"}, {""}}};
  for (const v1::Match& match : result.matches()) {
    table.rows.push_back({fmt::format("{:.3f}", match.score()), match.image().label(),
                          match.image().id(), FormatMatchKind(match)});
  }
  output.PrintTable(table);
}

void NoteUnindexed(int images, Output& output) {
  if (images == 0) return;
  output.Note(fmt::format("Not yet indexed, and so not searched: {}. --complete searches all.",
                          Count(images, "image")));
}

StatusOr<v1::SearchResult> SearchWithStored(const Client& client, const std::string& id,
                                            const SearchOptions& options, Output& output) {
  ASSIGN_OR_RETURN(const v1::Image image, FindStored(client, id));
  ASSIGN_OR_RETURN(const v1::SearchResponse response,
                   client.Search(Within(options.region, StoredQuery(image.id())), options.search));
  NoteUnindexed(response.unindexed_images(), output);
  return response.result();
}

}  // namespace

Status SearchWithFiles(const Client& client, std::span<const ImageFile> files,
                       const SearchOptions& options, Output& output, const SearchedFile& searched) {
  int unindexed = 0;
  const auto call = [&](FileBatch batch) -> BatchAnswer<v1::SearchResult> {
    std::vector<v1::Query> queries;
    queries.reserve(batch.contents.size());
    for (std::string& content : batch.contents)
      queries.push_back(Within(options.region, FileQuery(std::move(content))));
    ASSIGN_OR_RETURN(auto response, client.BatchSearch(std::move(queries), options.search));
    if (unindexed == 0) NoteUnindexed(unindexed = response.unindexed_images(), output);
    return std::move(*response.mutable_results());
  };
  return SendInBatches<v1::SearchResult>(files, "Searching", output, call, searched,
                                         options.search.draw() ? kScenesPerCall : kFilesPerCall);
}

Status Search(const SearchOptions& options, const Common& common, Output& output) {
  output.SetCsvLayout({.columns = {{"image"}, {"id"}, {"label"}, {"score"}, {"kind"}, {"error"}},
                       .items = "matches",
                       .has_metadata = true});
  const std::vector<ImageFile> files = FindImages(options.paths, output);
  if (files.empty() && options.ids.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  SearchOptions asked = options;
  asked.search.set_draw(!options.draw.empty());
  DrawingFolder drawings(options.draw, kMatchesSuffix);
  int printed = 0;
  const auto print = [&](const ImageFile& query, StatusOr<v1::SearchResult> result) -> Status {
    if (!result.ok()) {
      output.PrintError(query.Name(), result.status());
      return OkStatus();
    }
    DowngradeChangedFiles(*result, output);
    std::filesystem::path drawing;
    if (asked.search.draw()) {
      ASSIGN_OR_RETURN(drawing, drawings.Save(query, result->drawing()));
    }
    if (!output.json() && printed > 0) output.PrintLine();
    ++printed;
    output.json() ? output.PrintJson(MatchesAsJson(query.Name(), *result, drawing))
                  : PrintMatches(query.Name(), *result, options.search.has_copies(), output);
    return OkStatus();
  };
  for (const std::string& id : options.ids) {
    const StatusOr<v1::SearchResult> result = SearchWithStored(client, id, asked, output);
    if (!result.ok()) output.Fail(result.status());
    RETURN_IF_ERROR(print({.path = id, .relative = std::filesystem::path(id).filename()}, result));
  }
  RETURN_IF_ERROR(SearchWithFiles(client, files, asked, output, print));
  if (asked.search.draw() && printed > 0 && !output.json())
    output.Note(fmt::format("The matches are drawn in {}.", AsText(options.draw)));
  return OkStatus();
}

Status LearnCosts(const NoOptions& /*options*/, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  ASSIGN_OR_RETURN(const v1::LearnCostsResponse learned, client.LearnCosts());
  output.Print({{"images", learned.image_count()}, {"classes", learned.class_count()}},
               fmt::format("Learned costs from {} of {}.", Count(learned.image_count(), "image"),
                           Count(learned.class_count(), "class", "classes")));
  return OkStatus();
}

}  // namespace bocage::cli
