#include "coordinator/search/subject.h"

#include <utility>

#include "coordinator/library/pictures.h"

namespace bocage::coordinator {

StatusOr<Subject> Subject::Of(const v1::Query& query, const store::ImageStore& images) {
  std::optional<imaging::Region> region;
  if (const v1::Region& asked = query.region(); query.has_region()) {
    region = {asked.x(), asked.y(), asked.width(), asked.height()};
  }
  Subject subject{.stored_id = query.image_id()};
  imaging::DecodedImage image;
  if (query.has_image_id()) {
    ASSIGN_OR_RETURN(const ImageRecord record, images.Get(query.image_id()));
    image = {.width = record.width(), .height = record.height()};
    ASSIGN_OR_RETURN(image.picture, PictureOf(images, query.image_id()));
    if (region) {
      ASSIGN_OR_RETURN(image.picture, imaging::Cut(image, *region));
    } else {
      subject.record = record;
    }
  } else {
    ASSIGN_OR_RETURN(image, imaging::DecodeImage(query.content(), region));
    if (!region) subject.record = RecordOf(query.content(), image);
  }
  subject.frame = region.value_or(imaging::Region{0, 0, image.width, image.height});
  subject.picture = std::move(image.picture);
  return subject;
}

}  // namespace bocage::coordinator
