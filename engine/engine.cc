#include "engine/engine.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/reason.h"
#include "core/features/backbone/extractor.h"
#include "engine/indexing/reindex.h"
#include "monitoring/log.h"
#include "store/collection_store.h"

namespace bocage::engine {

Status Engine::Replay(store::Batch batch) {
  ASSIGN_OR_RETURN(const auto changes, store::ImageChanges::Of(batch));
  if (changes.collection.empty()) return database_->Write(std::move(batch));
  return collections_.Open(changes.collection)->Write(std::move(batch), changes);
}

StatusOr<std::vector<StatusOr<AddResult>>> Engine::Add(Collection& collection,
                                                       std::span<const NewImage> images,
                                                       AddOptions options,
                                                       const Cancelled& cancelled) {
  // Fewer are done here sooner than they could go to workers and back.
  constexpr size_t kLargeBatch = 64;
  const bool waits = !options.index_later;
  options.index_later = (options.index_later || images.size() >= kLargeBatch) &&
                        std::ranges::any_of(scheduler_.ConnectedWorkers(), &WorkerInfo::remote);
  ASSIGN_OR_RETURN(auto results, AddImages(collection, images, options, cancelled));
  std::vector<std::string> unindexed;
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i].ok() || !results[i]->unindexed) continue;
    unindexed.push_back(images[i].id);
    results[i]->unindexed = !waits;
  }
  if (waits) {
    const auto job = std::make_shared<IndexingJob>(collection.name());
    indexer_.Add(job, unindexed);
    RETURN_IF_ERROR(indexer_.Await(job, [](const IndexingProgress&) {}, cancelled));
  } else {
    indexer_.AddInBackground(collection.name(), unindexed);
  }
  return results;
}

void Engine::Close() {
  scheduler_.Close();
  trainer_.Close();
  indexer_.Close();
}

void Engine::ForEachCollection(const std::function<Status(Collection&)>& work,
                               const Cancelled& cancelled) {
  for (const std::string& name :
       store::CollectionNames(*database_).value_or(std::set<std::string>())) {
    const Status done = Guarded([&] { return work(*collections_.Open(name)); });
    if (cancelled()) return;
    if (done.ok()) continue;
    Log(monitoring::Level::kError, "cannot index a collection",
        {{"collection", name}, {"cause", done}});
  }
}

void Engine::Preload(const Cancelled& cancelled) {
  ForEachCollection(
      [&](Collection& collection) -> Status {
        ASSIGN_OR_RETURN(const std::vector<Extractor> extractors, collection.extractors());
        // Plain search reads a backbone's index in place of that of similar images.
        const bool has_backbone =
            std::ranges::count(extractors, kBackboneFeature, &Extractor::name) > 0;
        for (const Extractor& extractor : extractors) {
          if (extractor.preload && !(has_backbone && extractor.name == kSimilarFeature))
            RETURN_IF_ERROR(collection.indexes()
                                ->Prepare(extractor, "", cancelled, /*skip_unindexed=*/true)
                                .status());
        }
        const Status loaded = collection.models().Active(cancelled).status();
        return Is(loaded, reason::kNoModel) ? OkStatus() : loaded;
      },
      cancelled);
}

Status Engine::QueueUnindexed(const Collection& collection, const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, ListUnindexed(collection, cancelled));
  indexer_.AddInBackground(collection.name(), ids);
  return OkStatus();
}

void Engine::ResumeIndexing(const Cancelled& cancelled) {
  ForEachCollection([&](Collection& collection) { return QueueUnindexed(collection, cancelled); },
                    cancelled);
  ForEachCollection(
      [&](Collection& collection) -> Status {
        ASSIGN_OR_RETURN(const bool is_current, HasCurrentFeatures(collection));
        if (is_current) return OkStatus();
        int images = 0;
        RETURN_IF_ERROR(Reindex(
            indexer_, collection, {}, [&](const ReindexProgress& done) { images = done.reindexed; },
            cancelled));
        Log(monitoring::Level::kInfo, "reindexed a collection",
            {{"collection", collection.name()}, {"images", images}});
        return OkStatus();
      },
      cancelled);
}

}  // namespace bocage::engine
