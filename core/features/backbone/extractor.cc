#include "core/features/backbone/extractor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/digest.h"
#include "core/features/similar/index.h"

namespace bocage {
namespace {

using similar::Descriptor;

StatusOr<Descriptor> Describe(const Backbone& backbone, const Picture& picture) {
  ASSIGN_OR_RETURN(const FeatureMap map, backbone.Map(picture));
  const std::vector<float> pooled = map.Pool();
  Descriptor descriptor = Descriptor::Of(picture);
  std::vector<float> folded(similar::kDimensions - 1);
  for (size_t i = 0; i < pooled.size(); ++i)
    folded[i % folded.size()] += (i / folded.size()) % 2 == 0 ? pooled[i] : -pooled[i];
  descriptor.vector = {};
  std::ranges::transform(folded, descriptor.vector.begin(), [](float value) {
    return static_cast<uint8_t>(std::clamp(128.5F + 400 * value, 0.0F, 255.0F));
  });
  return descriptor;
}

class BackboneIndex final : public TypedIndex<Descriptor> {
 public:
  explicit BackboneIndex(BackbonePointer backbone) : backbone_(std::move(backbone)) {}

  void Put(Row row, const Descriptor& descriptor) override { index_.Put(row, descriptor); }
  void Erase(Row row) override { index_.Erase(row); }

  StatusOr<Candidates> Find(const IndexQuery& query) const override { return index_.Find(query); }

 private:
  BackbonePointer backbone_;
  similar::Index index_;
};

}  // namespace

Extractor BackboneExtractor(const BackbonePointer& backbone) {
  return {
      .name = kBackboneFeature,
      .version = ByteReader(Digest(backbone->digest())).Get<uint32_t>(),
      .preload = true,
      // It ran at this size when it was stored, so it fails only for want of memory, and throws.
      .extract =
          [=](const Picture& picture) { return Encode(Describe(*backbone, picture).value()); },
      .check = CheckBackboneFeature,
      .make_index = [=] { return std::make_unique<BackboneIndex>(backbone); }};
}

Status CheckBackboneFeature(std::string_view bytes) {
  return Decode<Descriptor>(bytes, "stored feature").status();
}

}  // namespace bocage
