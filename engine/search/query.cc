#include "engine/search/query.h"

#include <utility>

#include "engine/indexing/stored_features.h"

namespace bocage::engine {

StatusOr<QueryImage> QueryImage::Of(const Query& query, const store::ImageStore& images) {
  QueryImage shown{.stored_id = query.image_id.value_or("")};
  imaging::DecodedImage image;
  if (query.image_id) {
    ASSIGN_OR_RETURN(const ImageRecord record, images.Get(*query.image_id));
    image = {.width = record.width(), .height = record.height()};
    ASSIGN_OR_RETURN(image.picture, PictureOf(images, record));
    if (query.region) {
      ASSIGN_OR_RETURN(image.picture, imaging::Cut(image, *query.region));
    } else {
      shown.record = record;
    }
  } else {
    ASSIGN_OR_RETURN(image, query.decoded != nullptr && !query.region
                                ? *query.decoded
                                : imaging::DecodeImage(query.content, query.region));
    if (!query.region) shown.record = RecordOf(query.content, image);
  }
  shown.frame = query.region.value_or(Region{0, 0, image.width, image.height});
  shown.picture = std::move(image.picture);
  shown.detail = std::move(image.detail);
  return shown;
}

std::string QueryImage::StoredFeature(const Extractor& extractor,
                                      const store::ImageStore& images) const {
  if (!record) return {};
  std::string twin = stored_id;
  const auto take = [&](std::string_view id) -> Status {
    ASSIGN_OR_RETURN(const ImageRecord other, images.Get(id));
    if (other.picture_digest() == record->picture_digest()) twin = id;
    return store::EndScan();
  };
  if (twin.empty()) images.ForEachWithPicture(record->picture_digest(), take).IgnoreError();
  return twin.empty() ? "" : FindSoundFeature(images, extractor, twin).value_or("");
}

}  // namespace bocage::engine
