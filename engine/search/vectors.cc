#include "engine/search/vectors.h"

#include <cmath>
#include <functional>
#include <numeric>

#include "core/features/similar/descriptor.h"

namespace bocage::engine {
namespace {

struct Vectorizer {
  std::string feature;
  std::string model;  // Empty if the vectors depend on none.
  std::function<StatusOr<FeatureVector>(const QueryImage&, const store::ImageStore&)> compute;
};

FeatureVector Normalised(const auto& values) {
  FeatureVector vector(values.begin(), values.end());
  const double norm =
      std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
  for (float& value : vector) value = norm > 0 ? static_cast<float>(value / norm) : 0;
  return vector;
}

StatusOr<FeatureVector> VectorOfLook(const QueryImage& query, const store::ImageStore& images) {
  const std::string stored = query.StoredFeature(*FindExtractor(kSimilarFeature), images);
  const IndexQuery asked{query.picture, stored};
  ASSIGN_OR_RETURN(const auto descriptor, asked.Get<similar::Descriptor>());
  return Normalised(descriptor.vector);
}

// The one place that knows which features have vectors.
StatusOr<Vectorizer> ChooseVectorizer(Collection& collection, std::string_view feature,
                                      const Cancelled& cancelled) {
  if (feature.empty() || feature == "backbone") {
    ASSIGN_OR_RETURN(const BackbonePointer backbone, collection.backbones().Current());
    const auto pool = [backbone](const QueryImage& query, const auto&) -> StatusOr<FeatureVector> {
      ASSIGN_OR_RETURN(const FeatureMap map, backbone->Map(query.picture));
      return map.Pool();
    };
    if (backbone != nullptr) return Vectorizer{"backbone", "", pool};
    if (!feature.empty())
      return Error(Code::kFailedPrecondition, "the collection '{}' has no backbone",
                   collection.name());
  }
  if (feature.empty() || feature == "look") return Vectorizer{"look", "", VectorOfLook};
  if (feature == "model") {
    ASSIGN_OR_RETURN(const auto active, collection.models().ActiveClassifier(cancelled));
    return Vectorizer{
        "model", active->name, [active](const QueryImage& query, const auto&) {
          return Normalised(active->model.forest().Embed(active->Fit(query.picture)).values);
        }};
  }
  return Error(Code::kInvalidArgument, "feature must be look, model or backbone");
}

}  // namespace

StatusOr<FeatureVectors> ComputeVectors(Collection& collection, std::span<const Query> queries,
                                        std::string_view feature, const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Vectorizer vectorizer, ChooseVectorizer(collection, feature, cancelled));
  const store::View snapshot = collection.database().Snapshot();
  const store::ImageStore images(snapshot, collection.name());
  FeatureVectors vectors{vectorizer.feature,
                         {vectorizer.model, std::vector<StatusOr<FeatureVector>>(queries.size())}};
  const auto compute = [&](int i) {
    const StatusOr<QueryImage> query = QueryImage::Of(queries[i], images);
    vectors.answers.items[i] = query.ok() ? vectorizer.compute(*query, images) : query.status();
  };
  RETURN_IF_ERROR(collection.ForEach(queries.size(), compute, cancelled));
  return vectors;
}

}  // namespace bocage::engine
