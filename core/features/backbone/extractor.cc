#include "core/features/backbone/extractor.h"

#include "core/base/digest.h"
#include "core/features/backbone/feature.h"
#include "core/features/similar/index.h"

namespace bocage {
namespace {

// A query must come with its feature, so that the network is not run under the index's lock.
class BackboneIndex final : public TypedIndex<BackboneFeature> {
 public:
  void Put(Row row, const BackboneFeature& feature) override {
    index_.Put(row, feature.descriptor);
  }
  void Erase(Row row) override { index_.Erase(row); }

  StatusOr<Candidates> Find(const IndexQuery& query) const override {
    ASSIGN_OR_RETURN(const auto feature, Decode<BackboneFeature>(query.stored, "stored feature"));
    const std::string descriptor = Encode(feature.descriptor);
    return index_.Find({query.picture, descriptor, query.k, query.filter});
  }

 private:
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
          [=](const Picture& picture) {
            return Encode(BackboneFeature::Of(*backbone, picture).value());
          },
      .check = CheckBackboneFeature,
      .make_index = [] { return std::make_unique<BackboneIndex>(); }};
}

Status CheckBackboneFeature(std::string_view bytes) {
  return Decode<BackboneFeature>(bytes, "stored feature").status();
}

}  // namespace bocage
