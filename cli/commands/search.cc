#include <nlohmann/json.hpp>

#include "cli/batches.h"
#include "cli/commands/commands.h"

namespace bocage::cli {
namespace {

Json AsJson(const ImageFile& file, const StatusOr<v1::SearchResult>& result) {
  if (!result.ok()) return {{"image", file.Name()}, {"error", MessageOf(result.status())}};
  Json matches = Json::array();
  for (const v1::Match& match : result->matches()) {
    matches.push_back(
        {{"id", match.id()}, {"label", match.label()}, {"score", Rounded(match.score())}});
  }
  return {{"image", file.Name()}, {"matches", matches}};
}

void Print(const ImageFile& file, const v1::SearchResult& result, const std::string& collection,
           Output& output) {
  if (result.matches().empty()) {
    output.PrintLine(
        fmt::format("{}: no match, as the collection '{}' is empty; `bocage add` fills it",
                    file.Name(), collection));
    return;
  }
  output.PrintLine(fmt::format("Like {}:", file.Name()));
  Table table{.columns = {{"score", true}, {"label"}, {"id"}}};
  for (const v1::Match& match : result.matches()) {
    table.rows.push_back({fmt::format("{:.3f}", match.score()), match.label(), match.id()});
  }
  output.PrintTable(table);
}

}  // namespace

Status Search(const SearchOptions& options, const Common& common, Output& output) {
  const std::vector<ImageFile> files = FindImages(options.paths, output);
  if (files.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const Session session, Session::Open(common, Session::Use::kRead));
  const auto call = [&](FileBatch batch) -> BatchAnswer<v1::SearchResult> {
    ASSIGN_OR_RETURN(auto response,
                     session.client().BatchSearch(std::move(batch.contents), options.search));
    return std::move(*response.mutable_results());
  };
  int printed = 0;
  const auto show = [&](const ImageFile& file, const StatusOr<v1::SearchResult>& result) {
    if (output.json()) {
      output.PrintJson(AsJson(file, result));
    } else if (result.ok()) {
      if (printed++ > 0) output.PrintLine();
      Print(file, *result, common.collection, output);
    }
    return OkStatus();
  };
  return SendInBatches<v1::SearchResult>(files, "Searching", output, call, show);
}

}  // namespace bocage::cli
