#include "engine/indexing/reindex.h"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/images.h"
#include "engine/indexing/stored_features.h"
#include "store/collection_store.h"

namespace bocage::engine {
namespace {

// Calls `visit` with the images in order of id, some hundreds at a time.
Status ForEachPage(const Collection& collection, const Cancelled& cancelled,
                   const std::function<Status(std::vector<Image>)>& visit) {
  constexpr size_t kImagesPerPage = 256;
  for (ImageSelection rest; !cancelled();) {
    ASSIGN_OR_RETURN(std::vector<Image> page,
                     ListImages(collection.images(), rest, kImagesPerPage, cancelled));
    if (page.empty()) return OkStatus();
    rest.first_id = page.back().id + '\0';
    RETURN_IF_ERROR(visit(std::move(page)));
  }
  return CancelledError();
}

// The features that the collection was not made, or last reindexed, with.
StatusOr<std::vector<Extractor>> FindNewFeatures(Collection& collection) {
  ASSIGN_OR_RETURN(auto record, store::GetCollection(collection.database(), collection.name()));
  ASSIGN_OR_RETURN(std::vector<Extractor> extractors, collection.extractors());
  std::erase_if(extractors, [&](const Extractor& extractor) {
    return (*record.mutable_feature_versions())[extractor.name] == extractor.version;
  });
  return extractors;
}

Status CommitFeaturesCurrent(Collection& collection, std::span<const Extractor> extractors,
                             const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock lock, collection.LockWrites(cancelled));
  store::Batch batch;
  if (collection.CheckExists().ok())
    RETURN_IF_ERROR(MarkFeaturesCurrent(collection, extractors, batch));
  return collection.Commit(lock, std::move(batch));
}

// Returns the number of images.
StatusOr<int> RepairCounts(Collection& collection, const Cancelled& cancelled) {
  const store::View snapshot = collection.database().Snapshot();
  ASSIGN_OR_RETURN(const auto counted, store::CountImages(snapshot, collection.name()));
  const auto stored = store::GetCounts(snapshot, collection.name(), /*by_label=*/true);
  if (stored.ok() && *stored == counted) return counted.images;
  // Without counts the records are scanned, until the next write stores them again.
  ASSIGN_OR_RETURN(const Lock lock, collection.LockWrites(cancelled));
  store::Batch batch;
  store::DeleteCounts(collection.name(), batch);
  RETURN_IF_ERROR(collection.database().Write(std::move(batch)));
  return counted.images;
}

// Unpacks each picture, and names those that are damaged.
StatusOr<std::vector<std::string>> VerifyPictures(Collection& collection,
                                                  std::span<const Image> images,
                                                  const Cancelled& cancelled) {
  std::vector<FeatureRepair> repairs;
  for (const Image& image : images) repairs.push_back({image.id});
  RETURN_IF_ERROR(RepairFeatures(collection, repairs,
                                 std::bind_front(&Collection::Commit, &collection), cancelled));
  std::vector<std::string> damaged;
  for (const FeatureRepair& repair : repairs) {
    if (repair.picture_is_damaged) damaged.push_back(repair.id);
  }
  return damaged;
}

StatusOr<std::vector<std::string>> FindLacking(Collection& collection,
                                               std::span<const Extractor> extractors,
                                               std::span<const Image> images,
                                               const Cancelled& cancelled) {
  std::vector<std::string> ids(images.size());
  const auto check = [&](int i) {
    if (images[i].unindexed || LacksFeatures(collection.images(), extractors, images[i].id))
      ids[i] = images[i].id;
  };
  RETURN_IF_ERROR(collection.ForEach(images.size(), check, cancelled));
  std::erase(ids, "");
  return ids;
}

// One call of Reindex. Its job is cancelled when it ends.
class Reindexing {
 public:
  using Report = std::function<void(const ReindexProgress&)>;

  Reindexing(Indexer& indexer, Collection& collection, const Report& report,
             const Cancelled& cancelled)
      : indexer_(indexer), collection_(collection), report_(report), cancelled_(cancelled) {}
  ~Reindexing() { indexer_.Cancel(job_); }

  Status QueueUnindexed() {
    ASSIGN_OR_RETURN(const std::vector<std::string> ids, ListUnindexed(collection_, cancelled_));
    indexer_.Add(job_, ids);
    scanned_ = total_ = static_cast<int>(ids.size());
    return OkStatus();
  }

  // Workers start on the first pages while the later ones are read.
  Status QueueLacking(std::span<const Extractor> extractors, bool verify_pictures) {
    ASSIGN_OR_RETURN(total_, RepairCounts(collection_, cancelled_));
    RETURN_IF_ERROR(ForEachPage(collection_, cancelled_, [&](std::vector<Image> page) -> Status {
      scanned_ += static_cast<int>(page.size());
      total_ = std::max(total_, scanned_);
      std::vector<std::string> damaged;
      if (verify_pictures) {
        ASSIGN_OR_RETURN(damaged, VerifyPictures(collection_, page, cancelled_));
        std::erase_if(page, [&](auto& image) { return std::ranges::count(damaged, image.id) > 0; });
      }
      ASSIGN_OR_RETURN(const auto lacking, FindLacking(collection_, extractors, page, cancelled_));
      indexer_.Add(job_, lacking);
      ASSIGN_OR_RETURN(IndexingProgress progress, indexer_.Poll(job_));
      std::ranges::move(damaged, std::back_inserter(progress.damaged_ids));
      Tell(progress);
      return OkStatus();
    }));
    total_ = scanned_;
    return OkStatus();
  }

  Status Await() {
    return indexer_.Await(job_, std::bind_front(&Reindexing::Tell, this), cancelled_);
  }

 private:
  void Tell(const IndexingProgress& progress) const {
    report_({scanned_ - progress.left, total_, progress.indexed, progress.damaged_ids});
  }

  Indexer& indexer_;
  Collection& collection_;
  const Report& report_;
  const Cancelled& cancelled_;
  const Indexer::Job job_ = std::make_shared<IndexingJob>(collection_.name());
  int scanned_ = 0;
  int total_ = 0;
};

}  // namespace

Status Reindex(Indexer& indexer, Collection& collection, const ReindexOptions& options,
               const std::function<void(const ReindexProgress&)>& report,
               const Cancelled& cancelled) {
  RETURN_IF_ERROR(collection.CheckExists());
  Reindexing reindexing(indexer, collection, report, cancelled);
  if (options.unindexed_only) {
    RETURN_IF_ERROR(reindexing.QueueUnindexed());
    return reindexing.Await();
  }
  ASSIGN_OR_RETURN(const std::vector<Extractor> extractors, collection.extractors());
  RETURN_IF_ERROR(reindexing.QueueLacking(extractors, options.verify_pictures));
  RETURN_IF_ERROR(reindexing.Await());
  return CommitFeaturesCurrent(collection, extractors, cancelled);
}

Status MarkUnindexed(Collection& collection, const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const std::vector<Extractor> extractors, FindNewFeatures(collection));
  if (extractors.empty()) return OkStatus();
  const store::ImageStore images = collection.images();
  RETURN_IF_ERROR(ForEachPage(collection, cancelled, [&](const std::vector<Image>& page) -> Status {
    ASSIGN_OR_RETURN(const Lock lock, collection.LockWrites(cancelled));
    store::Batch batch;
    for (const Image& image : page) {
      ASSIGN_OR_RETURN(std::optional<ImageRecord> record, images.Find(image.id));
      if (!record || record->unindexed() || !LacksFeatures(images, extractors, image.id)) continue;
      record->set_unindexed(true);
      images.Update(image.id, *record, batch);
    }
    return collection.Commit(lock, std::move(batch));
  }));
  return CommitFeaturesCurrent(collection, extractors, cancelled);
}

StatusOr<std::vector<std::string>> ListUnindexed(const Collection& collection,
                                                 const Cancelled& cancelled) {
  const store::View snapshot = collection.database().Snapshot();
  ASSIGN_OR_RETURN(const auto counts,
                   store::GetCounts(snapshot, collection.name(), /*by_label=*/false));
  std::vector<std::string> ids;
  const auto take = [&](std::string_view id, const ImageRecord& record) {
    if (std::ssize(ids) == counts.unindexed) return store::EndScan();
    if (record.unindexed()) ids.emplace_back(id);
    return cancelled() ? CancelledError() : OkStatus();
  };
  RETURN_IF_ERROR(store::ImageStore(snapshot, collection.name()).ForEach(take));
  return ids;
}

StatusOr<bool> HasCurrentFeatures(Collection& collection) {
  ASSIGN_OR_RETURN(const std::vector<Extractor> extractors, FindNewFeatures(collection));
  return extractors.empty();
}

Status MarkFeaturesCurrent(const Collection& collection, std::span<const Extractor> extractors,
                           store::Batch& batch) {
  ASSIGN_OR_RETURN(auto record, store::GetCollection(collection.database(), collection.name()));
  for (const Extractor& extractor : extractors) {
    (*record.mutable_feature_versions())[extractor.name] = extractor.version;
  }
  store::PutCollection(collection.name(), record, batch);
  return OkStatus();
}

}  // namespace bocage::engine
