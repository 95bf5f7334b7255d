#include "engine/search/search.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/features/backbone/extractor.h"
#include "core/features/embedding/extractor.h"
#include "core/features/signature/comparer.h"
#include "engine/images.h"
#include "engine/indexing/stored_features.h"
#include "engine/search/verification.h"

namespace bocage::engine {
namespace {

// The best `k` rows, by falling score and then by id, or by label if one of each is wanted.
template <typename Images>
std::vector<Match> BestMatches(std::vector<ScoredRow> rows, const Images& images,
                               const QueryImage& query, const SearchOptions& options) {
  if (options.one_per_label) {
    absl::flat_hash_map<std::string_view, ScoredRow> nearest;
    for (const ScoredRow scored : rows) {
      ScoredRow& best = nearest.try_emplace(images[scored.row].label, scored).first->second;
      if (scored.score > best.score) best = scored;
    }
    nearest.erase("");
    rows.clear();
    for (const auto& [label, scored] : nearest) rows.push_back(scored);
  }
  // One more, as a stored query finds itself.
  const auto last = rows.begin() + std::min<ptrdiff_t>(options.k + 1, std::ssize(rows));
  const auto tie_break = options.one_per_label ? &Image::label : &Image::id;
  std::partial_sort(rows.begin(), last, rows.end(), [&](ScoredRow a, ScoredRow b) {
    return a.score != b.score ? a.score > b.score
                              : images[a.row].*tie_break < images[b.row].*tie_break;
  });
  std::vector<Match> matches;
  for (const auto [row, score] : std::span(rows.begin(), last)) {
    if (images[row].id != query.stored_id && std::ssize(matches) < options.k)
      matches.push_back({images[row], score});
  }
  return matches;
}

// Whether a closer look may find more: the query has the detail, and no match fills much of it.
bool MayHoldSmallThings(const QueryImage& query, std::span<const Match> matches) {
  constexpr double kMinZoom = 1.5;
  constexpr double kLargeShare = 0.4;
  const auto is_large = [&](const Match& match) {
    if (!match.placement) return false;
    const Region& region = match.placement->query_region;
    return 1.0 * region.width * region.height >
           kLargeShare * query.frame.width * query.frame.height;
  };
  return query.detail.width >= kMinZoom * query.picture.width &&
         std::ranges::none_of(matches, is_large);
}

// Keeps the better match of each image, and a guess only if there is nothing else.
std::vector<Match> Join(std::vector<Match> matches, std::vector<Match> more) {
  std::ranges::move(more, std::back_inserter(matches));
  std::ranges::sort(matches, {}, &Match::Rank);
  absl::flat_hash_set<std::string> ids;
  std::erase_if(matches, [&](const Match& match) {
    return (match.kind == MatchKind::kSimilar && !ids.empty()) ||
           !ids.insert(match.image.id).second;
  });
  return matches;
}

// Puts the verified matches before the similar ones. Each kind's scores are spread over the room
// above the next kind's best, so that scores only fall.
std::vector<Match> Merge(std::vector<Match> verified, std::vector<Match> similar, size_t k) {
  absl::flat_hash_set<std::string> ids;
  for (const Match& match : verified) ids.insert(match.image.id);
  std::erase_if(similar, [&](const Match& match) { return ids.contains(match.image.id); });
  float best = similar.empty() ? 0 : similar.front().score;
  float floor = best;
  for (size_t i = verified.size(); i-- > 0;) {
    if (i + 1 < verified.size() && verified[i].kind != verified[i + 1].kind) floor = best;
    best = verified[i].score = 1 - (1 - floor) * (1 - verified[i].score);
  }
  for (Match& match : similar) {
    match.kind = MatchKind::kSimilar;
    verified.push_back(std::move(match));
  }
  verified.resize(std::min(verified.size(), k));
  return verified;
}

// Finds candidates in indexes, under their lock, and then checks them in the database, without it.
class IndexSearch {
 public:
  using Loaded = std::shared_ptr<const IndexSet::LoadedIndex>;

  // A search for similar images has `keypoints` too, to put the same thing first.
  IndexSearch(Collection& collection, std::shared_ptr<IndexSet> indexes, Loaded loaded,
              Loaded keypoints, const SearchOptions& options, const Dismissals& dismissals)
      : collection_(collection),
        indexes_(std::move(indexes)),
        loaded_(std::move(loaded)),
        keypoints_(std::move(keypoints)),
        options_(options) {
    if (options.duplicates)
      duplicates_.emplace(*options.duplicates, options.refused, dismissals, options.skips);
  }

  StatusOr<SearchResult> Run(const Query& asked) {
    const store::View at_start = collection_.database().Snapshot();
    const store::ImageStore query_images(at_start, collection_.name());
    ASSIGN_OR_RETURN(const QueryImage query, QueryImage::Of(asked, query_images));
    // Stored keypoints are fewer than a query's, which is enough among a collection's duplicates.
    const bool uses_stored = options_.feature != kKeypointsFeature || options_.duplicates;
    std::string feature = uses_stored ? query.StoredFeature(loaded_->extractor, query_images) : "";
    if (feature.empty() && options_.feature == kSimilarFeature)
      feature = loaded_->extractor.extract(query.picture);
    const MatchKind loosest =
        options_.duplicates == Relation::kShot ? MatchKind::kSame : MatchKind::kCopy;
    SearchResult result{.query_is_blank = IsBlank(query.picture)};
    ASSIGN_OR_RETURN(
        result.matches,
        Find(*loaded_, query, {query.picture, feature, options_.k + 1, {}, loosest}, options_.k));
    if (keypoints_ == nullptr) return result;

    ASSIGN_OR_RETURN(std::vector<Match> verified, FindSameThings(query));
    result.matches = Merge(std::move(verified), std::move(result.matches), options_.k);
    return result;
  }

 private:
  StatusOr<std::vector<Match>> FindSameThings(const QueryImage& query) {
    // Each takes a millisecond or two, and a common thing may have thousands.
    constexpr int kMaxVerified = 100;
    const auto find = [&](const QueryImage& view) {
      const int k = std::min(options_.k, kMaxVerified);
      return Find(*keypoints_, view, {view.picture, {}, k, {}, MatchKind::kSimilar}, options_.k);
    };
    ASSIGN_OR_RETURN(std::vector<Match> matches, find(query));
    if (!MayHoldSmallThings(query, matches)) return matches;
    ASSIGN_OR_RETURN(std::vector<Match> small, find({query.detail, query.frame}));
    return Join(std::move(matches), std::move(small));
  }

  StatusOr<std::vector<Match>> Find(const IndexSet::LoadedIndex& loaded, const QueryImage& query,
                                    IndexQuery asked, size_t k) {
    Candidates candidates;
    std::vector<Match> matches;
    std::map<Row, Image> to_verify;
    RETURN_IF_ERROR(indexes_->WithRows([&](const RowMap& rows) -> Status {
      const std::shared_ptr<const std::vector<bool>> allowed = Select(rows);
      asked.filter = RowFilter(allowed.get(), &rows.ranks());
      ASSIGN_OR_RETURN(candidates, loaded.index->Find(asked));
      if (!candidates.rerank)
        matches = BestMatches(std::exchange(candidates.rows, {}), rows, query, options_);
      for (const ScoredRow candidate : candidates.rows)
        to_verify.try_emplace(candidate.row, rows[candidate.row]);
      return OkStatus();
    }));
    if (!candidates.rerank) return matches;

    const store::View snapshot = collection_.database().Snapshot();
    const store::ImageStore images(snapshot, collection_.name());
    const MatchVerifier verifier(query, images, duplicates_ ? &*duplicates_ : nullptr);
    ASSIGN_OR_RETURN(matches, verifier.Verify(loaded.extractor, candidates, to_verify));
    RETURN_IF_ERROR(verifier.AddTwins(options_.filter, k, matches));
    return matches;
  }

  // The rows that pass the filter, or null for all. A batch shares them until the rows change.
  std::shared_ptr<const std::vector<bool>> Select(const RowMap& rows) {
    if (options_.filter.MatchesAll()) return nullptr;
    const std::lock_guard lock(selecting_);
    if (std::exchange(selected_generation_, rows.generation()) != rows.generation() ||
        selected_ == nullptr) {
      selected_ = std::make_shared<std::vector<bool>>(rows.Select(options_.filter));
    }
    return selected_;
  }

  Collection& collection_;
  const std::shared_ptr<IndexSet> indexes_;
  const Loaded loaded_;
  const Loaded keypoints_;
  const SearchOptions& options_;
  std::optional<DuplicateFilter> duplicates_;
  std::mutex selecting_;
  uint64_t selected_generation_ = 0;
  std::shared_ptr<const std::vector<bool>> selected_;
};

// Compares some queries with each stored signature of a snapshot. That can take minutes, so it
// comes in small items, which share the pool with other calls.
Status ScanSignatures(Collection& collection, const store::ImageStore& store,
                      const std::vector<Image>& images, std::span<const Query> queries,
                      const SearchOptions& options, const Costs& costs,
                      std::span<StatusOr<SearchResult>> results, const Cancelled& cancelled) {
  struct Scan {
    std::optional<SignatureComparer> comparer;
    std::vector<ScoredRow> rows;
    StatusOr<QueryImage> query;
  };
  const Extractor& extractor = *FindExtractor(kSignatureFeature);
  std::vector<Scan> scans(queries.size());
  const auto start = [&](int i) {
    auto& [comparer, rows, query] = scans[i];
    query = QueryImage::Of(queries[i], store);
    if (!query.ok()) return;
    const std::string stored = query->StoredFeature(extractor, store);
    comparer.emplace(IndexQuery{query->picture, stored}.Get<Signature>().value(),
                     options.measure.options, costs);
    rows.resize(images.size());
  };
  RETURN_IF_ERROR(collection.ForEach(queries.size(), start, cancelled));

  constexpr Row kDamaged = UINT32_MAX;
  const size_t per_item =
      options.measure.options.distance == SignatureDistance::kLevenshtein ? 1 : 32;
  const auto compare = [&](int item) {
    for (Row row = item * per_item; row < std::min(images.size(), (item + 1) * per_item); ++row) {
      const auto signature =
          Decode<Signature>(FeatureOf(store, extractor, images[row].id).value_or(""), "signature");
      for (auto& [comparer, rows, query] : scans) {
        if (comparer)
          rows[row] = signature.ok() ? ScoredRow{row, comparer->Similarity(*signature)}
                                     : ScoredRow{kDamaged};
      }
    }
  };
  RETURN_IF_ERROR(
      collection.ForEach((images.size() + per_item - 1) / per_item, compare, cancelled));

  for (size_t i = 0; i < scans.size(); ++i) {
    auto& [comparer, rows, query] = scans[i];
    std::erase_if(rows, [](ScoredRow scored) { return scored.row == kDamaged; });
    results[i] = !query.ok() ? StatusOr<SearchResult>(query.status())
                             : SearchResult{BestMatches(std::move(rows), images, *query, options),
                                            IsBlank(query->picture)};
  }
  return OkStatus();
}

Status SearchByScan(Collection& collection, std::span<const Query> queries,
                    const SearchOptions& options, const Costs& costs,
                    std::span<StatusOr<SearchResult>> results, const Cancelled& cancelled) {
  constexpr size_t kQueriesPerScan = 16;
  const store::View snapshot = collection.database().Snapshot();
  const store::ImageStore store(snapshot, collection.name());
  ASSIGN_OR_RETURN(std::vector<Image> images,
                   ListImages(store, {options.filter}, SIZE_MAX, cancelled));
  if (options.one_per_label)
    std::erase_if(images, [](const Image& image) { return image.label.empty(); });
  for (size_t first = 0; first < queries.size(); first += kQueriesPerScan) {
    const size_t count = std::min(kQueriesPerScan, queries.size() - first);
    RETURN_IF_ERROR(ScanSignatures(collection, store, images, queries.subspan(first, count),
                                   options, costs, results.subspan(first, count), cancelled));
  }
  return OkStatus();
}

}  // namespace

StatusOr<Answers<SearchResult>> Search(Collection& collection, std::span<const Query> queries,
                                       const SearchOptions& options, const Cancelled& cancelled) {
  Answers<SearchResult> answers{.items = std::vector<StatusOr<SearchResult>>(queries.size())};
  if (options.feature == kSignatureFeature) {
    ASSIGN_OR_RETURN(const Costs costs, LoadCosts(collection, options.measure.costs));
    if (!options.measure.IsIndexed()) {
      RETURN_IF_ERROR(SearchByScan(collection, queries, options, costs, answers.items, cancelled));
      return answers;
    }
  }
  BackbonePointer backbone;
  if (options.feature == kSimilarFeature) {
    ASSIGN_OR_RETURN(backbone, collection.backbones().Current());
  }
  Extractor extractor;
  if (options.feature == kEmbeddingFeature) {
    ASSIGN_OR_RETURN(const auto active, collection.models().ActiveClassifier(cancelled));
    answers.model = active->name;
    extractor = EmbeddingExtractor(active->name, [active](const Picture& picture) {
      return active->model.forest().Embed(active->Fit(picture));
    });
  } else if (backbone != nullptr) {
    extractor = BackboneExtractor(backbone);
  } else if (const Extractor* registered = FindExtractor(options.feature)) {
    extractor = *registered;
  } else {
    return Error(Code::kInvalidArgument, "there is no feature '{}'", options.feature);
  }
  std::shared_ptr<IndexSet> indexes = collection.indexes();
  ASSIGN_OR_RETURN(auto loaded,
                   indexes->Prepare(extractor, answers.model, cancelled, options.skip_unindexed));
  IndexSearch::Loaded keypoints;
  if (options.feature == kSimilarFeature) {
    ASSIGN_OR_RETURN(keypoints, indexes->Prepare(*FindExtractor(kKeypointsFeature), "", cancelled,
                                                 options.skip_unindexed));
  }
  Dismissals dismissals;
  if (options.duplicates) {
    ASSIGN_OR_RETURN(dismissals, Dismissals::Load(collection.database(), collection.name()));
  }
  IndexSearch search(collection, std::move(indexes), std::move(loaded), std::move(keypoints),
                     options, dismissals);
  RETURN_IF_ERROR(collection.ForEach(
      queries.size(), [&](int i) { answers.items[i] = search.Run(queries[i]); }, cancelled));
  return answers;
}

}  // namespace bocage::engine
