#include "coordinator/library.h"

#include <optional>
#include <set>
#include <utility>

#include "core/base/digest.h"
#include "imaging/decode.h"
#include "imaging/encode.h"
#include "rpc/errors.h"
#include "rpc/limits.h"
#include "store/image_store.h"

namespace bocage::coordinator {
namespace {

using Outcome = v1::AddImageResult::Outcome;
using store::ImageRecord;
using store::ImageStore;

// All that is derived from a file that is not stored yet.
struct Extract {
  ImageRecord record;
  store::ImageContent content;
};

// Gives nothing for a file that the id already has. `repeated` says that another image of the same
// batch may replace that file first.
StatusOr<std::optional<Extract>> Examine(const ImageStore& images, const v1::NewImage& image,
                                         bool repeated) {
  if (image.id().empty() || image.id().size() > rpc::kMostIdBytes) {
    return Error(Code::kInvalidArgument, "id must have 1 to {} bytes", rpc::kMostIdBytes);
  }
  if (image.label().size() > rpc::kMostLabelBytes) {
    return Error(Code::kInvalidArgument, "label must have at most {} bytes", rpc::kMostLabelBytes);
  }
  Extract extract;
  extract.record.set_file_digest(Digest(image.content()));
  ASSIGN_OR_RETURN(const std::optional<ImageRecord> stored, images.Find(image.id()));
  if (!repeated && stored && stored->file_digest() == extract.record.file_digest()) {
    return std::nullopt;
  }
  ASSIGN_OR_RETURN(const imaging::DecodedImage decoded, imaging::DecodeImage(image.content()));
  extract.record.set_picture_digest(Digest(Encode(decoded.picture)));
  extract.record.set_width(decoded.width);
  extract.record.set_height(decoded.height);
  extract.record.set_colour(decoded.picture.channels == 3);
  extract.content = {.picture = imaging::PackPicture(decoded.picture),
                     .signature = Encode(Signature::Of(decoded.picture))};
  return extract;
}

// The changes of one call, in which a later image sees what earlier ones did.
class Additions {
 public:
  explicit Additions(const ImageStore& images) : images_(images) {}

  StatusOr<Outcome> Stage(const v1::NewImage& image, std::optional<Extract> extract) {
    ASSIGN_OR_RETURN(const std::optional<ImageRecord> previous, Find(image.id()));
    const ImageRecord before = previous.value_or(ImageRecord());
    ImageRecord record = extract ? extract->record : before;
    record.set_label(image.label().empty() ? before.label() : image.label());
    if (record.file_digest() == before.file_digest() && record.label() == before.label()) {
      return v1::AddImageResult::OUTCOME_UNCHANGED;
    }
    if (extract) {
      images_.Put(image.id(), previous, record, std::move(extract->content), batch_);
    } else {
      images_.Update(image.id(), record, batch_);
    }
    changed_[image.id()] = record;
    return previous ? v1::AddImageResult::OUTCOME_REPLACED : v1::AddImageResult::OUTCOME_ADDED;
  }

  const store::Batch& batch() const { return batch_; }
  const std::map<std::string, ImageRecord>& changed() const { return changed_; }

 private:
  StatusOr<std::optional<ImageRecord>> Find(const std::string& id) const {
    const auto staged = changed_.find(id);
    if (staged != changed_.end()) return staged->second;
    return images_.Find(id);
  }

  const ImageStore& images_;
  store::Batch batch_;
  std::map<std::string, ImageRecord> changed_;
};

Status Index(const ImageStore& images, const std::string& id, const ImageRecord& record,
             HistogramIndex& index) {
  ASSIGN_OR_RETURN(const std::string bytes, images.GetSignature(id));
  ASSIGN_OR_RETURN(const Signature signature, Decode<Signature>(bytes, "stored signature"));
  index.Put(id, record.label(), Histogram::Of(signature));
  return OkStatus();
}

}  // namespace

StatusOr<v1::BatchAddImagesResponse> Library::Add(const std::string& collection,
                                                  const v1::BatchAddImagesRequest& request) {
  const ImageStore images(database_, collection);
  std::multiset<std::string_view> ids;
  for (const v1::NewImage& image : request.images()) ids.insert(image.id());
  std::vector<StatusOr<std::optional<Extract>>> extracts(request.images_size());
  pool_.ForEach(request.images_size(), [&](int i) {
    extracts[i] = Examine(images, request.images(i), ids.count(request.images(i).id()) > 1);
  });

  const auto exclusive = database_.Exclusive();
  v1::BatchAddImagesResponse response;
  Additions additions(images);
  for (int i = 0; i < request.images_size(); ++i) {
    v1::AddImageResult& result = *response.add_results();
    if (extracts[i].ok()) {
      ASSIGN_OR_RETURN(const Outcome outcome,
                       additions.Stage(request.images(i), *std::move(extracts[i])));
      result.set_outcome(outcome);
    } else {
      result.set_outcome(v1::AddImageResult::OUTCOME_FAILED);
      *result.mutable_error() = rpc::ToProto(extracts[i].status());
    }
  }
  RETURN_IF_ERROR(database_.Write(additions.batch()));

  if (const auto index = indexes_.find(collection); index != indexes_.end()) {
    const std::unique_lock lock(indexes_mutex_);
    for (const auto& [id, record] : additions.changed()) {
      RETURN_IF_ERROR(Index(images, id, record, index->second));
    }
  }
  RETURN_IF_ERROR(store::DeleteUnusedPictures(database_, collection));
  return response;
}

StatusOr<std::vector<Match>> Library::Nearest(const std::string& collection, const Histogram& query,
                                              int k) {
  std::shared_lock lock(indexes_mutex_);
  if (!indexes_.contains(collection)) {
    lock.unlock();
    RETURN_IF_ERROR(LoadIndex(collection));
    lock.lock();
  }
  return indexes_.at(collection).Nearest(query, k);
}

Status Library::LoadIndex(const std::string& collection) {
  const auto exclusive = database_.Exclusive();
  if (indexes_.contains(collection)) return OkStatus();
  const ImageStore images(database_, collection);
  HistogramIndex index;
  RETURN_IF_ERROR(images.ForEach([&](std::string_view id, const ImageRecord& record) {
    return Index(images, std::string(id), record, index);
  }));
  const std::unique_lock lock(indexes_mutex_);
  indexes_.emplace(collection, std::move(index));
  return OkStatus();
}

}  // namespace bocage::coordinator
