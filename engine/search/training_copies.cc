#include "engine/search/training_copies.h"

#include <optional>

#include "engine/search/search.h"

namespace bocage::engine {
namespace {

StatusOr<std::string> FirstTrainedOn(std::span<const Match> matches, const NamedModel& model,
                                     const store::ImageStore& images) {
  for (const Match& match : matches) {
    ASSIGN_OR_RETURN(const std::optional<ImageRecord> record, images.Find(match.image.id));
    if (record && model.trained_on.contains(record->picture_digest())) return match.image.id;
  }
  return "";
}

}  // namespace

StatusOr<std::vector<std::string>> FindTrainingCopies(Collection& collection,
                                                      const NamedModel& model,
                                                      std::span<const Query> queries,
                                                      const Cancelled& cancelled) {
  const SearchOptions options{.feature = kKeypointsFeature,
                              .k = 4,
                              .duplicates = Relation::kEdited,
                              .refused = kChangesOfAnotherPicture};
  ASSIGN_OR_RETURN(const auto found, Search(collection, queries, options, cancelled));
  std::vector<std::string> ids;
  for (const StatusOr<SearchResult>& result : found.items) {
    RETURN_IF_ERROR(result.status());
    ASSIGN_OR_RETURN(ids.emplace_back(),
                     FirstTrainedOn(result->matches, model, collection.images()));
  }
  return ids;
}

}  // namespace bocage::engine
