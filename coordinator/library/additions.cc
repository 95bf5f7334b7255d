#include "coordinator/library/additions.h"

#include <utility>

#include "coordinator/library/pictures.h"
#include "coordinator/library/records.h"
#include "core/base/digest.h"
#include "imaging/encode.h"
#include "rpc/limits.h"

namespace bocage::coordinator {
namespace {

using v1::AddImageResult;

Status Check(const v1::NewImage& image) {
  if (image.id().empty() || image.id().size() > rpc::kMostIdBytes) {
    return Error(Code::kInvalidArgument, "id must have 1 to {} bytes", rpc::kMostIdBytes);
  }
  if (image.stamp().size() > rpc::kMostStampBytes) {
    return Error(Code::kInvalidArgument, "stamp must have at most {} bytes", rpc::kMostStampBytes);
  }
  RETURN_IF_ERROR(CheckLabel(image.label()));
  return CheckMetadata("metadata", image.metadata());
}

}  // namespace

StatusOr<Arrival> Examine(const store::ImageStore& images, const v1::NewImage& image,
                          bool repeated) {
  RETURN_IF_ERROR(Check(image));
  ASSIGN_OR_RETURN(const std::optional<ImageRecord> stored, images.Find(image.id()));
  if (image.content().empty() && !image.stamp().empty()) {
    if (!stored || stored->stamp() != image.stamp()) return Arrival{.needs_content = true};
    return Arrival{.file_digest = stored->file_digest()};
  }
  if (!repeated && stored && stored->file_digest() == Digest(image.content())) {
    return Arrival{.file_digest = stored->file_digest()};
  }
  ASSIGN_OR_RETURN(const imaging::DecodedImage decoded, imaging::DecodeImage(image.content()));
  const Picture& picture = decoded.picture;
  ImageRecord record = RecordOf(image.content(), decoded);
  return Arrival{
      .file_digest = record.file_digest(),
      .record = std::move(record),
      .content = {.picture = imaging::PackPicture(picture),
                  .features = {{Feature::kSignature, Encode(Signature::Of(picture))},
                               {Feature::kDescriptor, Encode(similar::Descriptor::Of(picture))},
                               {Feature::kLandmarks, Encode(copies::Landmarks::Of(picture))}}}};
}

StatusOr<AddImageResult::Outcome> Additions::Stage(const v1::NewImage& image, Arrival arrival) {
  if (arrival.needs_content) return AddImageResult::OUTCOME_CONTENT_NEEDED;
  ASSIGN_OR_RETURN(const std::optional<ImageRecord> previous, Find(image.id()));
  const ImageRecord before = previous.value_or(ImageRecord());
  const bool new_picture = arrival.file_digest != before.file_digest();
  if (new_picture && !arrival.record) {
    return Error(Code::kAborted, "another call changed this image meanwhile; add it again");
  }
  ImageRecord record = arrival.record.value_or(before);
  const bool keeps_label =
      image.label().empty() ||
      (image.keep_label() && (!before.label().empty() || IsBackground(before)));
  record.set_label(keeps_label ? before.label() : image.label());
  record.set_stamp(image.stamp());
  *record.mutable_metadata() = before.metadata();
  ASSIGN_OR_RETURN(const bool new_metadata, MergeMetadata(image.metadata(), record));
  const bool changed = new_picture || new_metadata || record.label() != before.label();
  if (!changed && record.stamp() == before.stamp()) return AddImageResult::OUTCOME_UNCHANGED;

  if (new_picture) {
    if (previous) images_.Delete(image.id(), before, batch_);
    images_.Put(image.id(), record, std::move(arrival.content), batch_);
  } else {
    images_.Update(image.id(), record, batch_);
  }
  staged_[image.id()] = std::move(record);
  if (!changed) return AddImageResult::OUTCOME_UNCHANGED;
  return previous ? AddImageResult::OUTCOME_REPLACED : AddImageResult::OUTCOME_ADDED;
}

StatusOr<std::optional<ImageRecord>> Additions::Find(const std::string& id) const {
  const auto staged = staged_.find(id);
  if (staged != staged_.end()) return staged->second;
  return images_.Find(id);
}

}  // namespace bocage::coordinator
