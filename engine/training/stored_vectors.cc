#include "engine/training/stored_vectors.h"

#include <optional>
#include <utility>

#include "core/features/backbone/extractor.h"
#include "core/features/backbone/feature.h"
#include "core/learners/backbone/learner.h"
#include "engine/indexing/stored_features.h"
#include "engine/training/stored_run.h"

namespace bocage::engine {

StatusOr<TaskResults> ResultsFromStoredVectors(Collection& collection,
                                               const store::RunInput& input) {
  if (!input.has_backbone()) return TaskResults();
  ASSIGN_OR_RETURN(const BackbonePointer network,
                   collection.backbones().Load(input.backbone().digest()));
  const Extractor extractor = BackboneExtractor(network);
  const store::ImageStore images = collection.images();
  return backbone::ResultsFromVectors(
      DatasetOf(input), [&](int example) -> std::optional<PooledVector> {
        const auto bytes = FindSoundFeature(images, extractor, input.image_ids(example));
        if (!bytes) return std::nullopt;
        return Decode<BackboneFeature>(*bytes, "stored feature").value().pooled;
      });
}

}  // namespace bocage::engine
