#include <absl/strings/escaping.h>

#include <utility>
#include <vector>

#include "bocage/v1/search.grpc.pb.h"
#include "coordinator/services/conversions.h"
#include "coordinator/services/match_conversions.h"
#include "coordinator/services/services.h"
#include "core/features/embedding/extractor.h"
#include "engine/indexing/reindex.h"
#include "engine/limits.h"
#include "engine/search/dismissals.h"
#include "engine/search/drawing.h"
#include "engine/search/duplicates.h"
#include "engine/search/search.h"
#include "engine/search/vectors.h"
#include "rpc/limits.h"

namespace bocage::coordinator {
namespace {

engine::Query ParseQuery(const v1::Query& query) {
  engine::Query parsed{query.content()};
  if (query.has_image_id()) parsed.image_id = query.image_id();
  if (const v1::Region& region = query.region(); query.has_region()) {
    parsed.region = {region.x(), region.y(), region.width(), region.height()};
  }
  return parsed;
}

StatusOr<engine::SearchOptions> ParseSearchOptions(const v1::SearchOptions& asked) {
  RETURN_IF_ERROR(CheckRange("options.k", asked.k(), engine::kMaxMatches));
  engine::SearchOptions options;
  if (asked.k() > 0) options.k = asked.k();
  ASSIGN_OR_RETURN(options.filter, ParseFilter("options.filter", asked.filter()));
  if (asked.has_copies()) options.feature = kKeypointsFeature;
  if (asked.has_by_model()) options.feature = kEmbeddingFeature;
  if (asked.has_signature()) {
    options.feature = kSignatureFeature;
    ASSIGN_OR_RETURN(options.measure, ParseMeasure("options.signature", asked.signature()));
  }
  if (asked.has_duplicates()) {
    options.feature = kKeypointsFeature;
    ASSIGN_OR_RETURN(options.duplicates,
                     ParseWidest("options.duplicates.widest", asked.duplicates().widest()));
  }
  return options;
}

StatusOr<v1::SearchResult> ResultOfSearch(const engine::Collection& collection,
                                          const engine::Query& query,
                                          const StatusOr<engine::SearchResult>& found,
                                          const v1::SearchOptions& asked) {
  RETURN_IF_ERROR(found.status());
  v1::SearchResult result;
  for (const engine::Match& match : found->matches)
    *result.add_matches() = ToProto(match, asked.points());
  if (asked.draw()) {
    ASSIGN_OR_RETURN(*result.mutable_drawing(),
                     engine::DrawMatches(collection, query, found->matches));
  }
  return result;
}

struct SearchAnswers : engine::Answers<v1::SearchResult> {
  int unindexed = 0;
};

template <typename Request>
StatusOr<SearchAnswers> SearchWith(const CallContext& call, const Request& request,
                                   const std::vector<engine::Query>& queries) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  ASSIGN_OR_RETURN(engine::SearchOptions options, ParseSearchOptions(request.options()));
  // An embedded database has nobody to index them later, and duplicates must miss no image.
  options.skip_unindexed = call.is_server && !request.options().complete() && !options.duplicates;
  SearchAnswers answers;
  if (options.skip_unindexed) {
    // Counted first, so that the search has every image that the count leaves out.
    ASSIGN_OR_RETURN(const auto counts, store::GetCounts(collection->database(), collection->name(),
                                                         /*by_label=*/false));
    answers.unindexed = counts.unindexed;
  }
  ASSIGN_OR_RETURN(const auto found, engine::Search(*collection, queries, options, call.cancelled));
  answers.model = found.model;
  answers.items.resize(queries.size());
  const auto convert = [&](int i) {
    answers.items[i] = ResultOfSearch(*collection, queries[i], found.items[i], request.options());
  };
  if (request.options().draw()) {
    RETURN_IF_ERROR(collection->ForEach(queries.size(), convert, call.cancelled));
  } else {
    for (int i = 0; i < std::ssize(queries); ++i) convert(i);
  }
  return answers;
}

StatusOr<v1::SearchResponse> SearchOne(const CallContext& call, const v1::SearchRequest& request) {
  ASSIGN_OR_RETURN(auto answers, SearchWith(call, request, {ParseQuery(request.query())}));
  v1::SearchResponse response;
  response.set_model(answers.model);
  response.set_unindexed_images(answers.unindexed);
  ASSIGN_OR_RETURN(*response.mutable_result(), std::move(answers.items.front()));
  return response;
}

StatusOr<v1::BatchSearchResponse> SearchMany(const CallContext& call,
                                             const v1::BatchSearchRequest& request) {
  RETURN_IF_ERROR(
      CheckRange("the number of queries", request.queries_size(),
                 request.options().draw() ? rpc::kMaxDrawnScenes : rpc::kMaxBatchItems));
  std::vector<engine::Query> queries;
  for (const v1::Query& query : request.queries()) queries.push_back(ParseQuery(query));
  ASSIGN_OR_RETURN(const auto answers, SearchWith(call, request, queries));
  v1::BatchSearchResponse response;
  response.set_model(answers.model);
  response.set_unindexed_images(answers.unindexed);
  AddItems(
      answers.items, +[](const v1::SearchResult& result) { return result; },
      *response.mutable_results());
  return response;
}

v1::FeatureVector VectorMessageOf(const engine::FeatureVector& vector) {
  v1::FeatureVector message;
  message.mutable_values()->Assign(vector.begin(), vector.end());
  return message;
}

StatusOr<v1::BatchComputeVectorsResponse> Vectorize(const CallContext& call,
                                                    const v1::BatchComputeVectorsRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  RETURN_IF_ERROR(CheckRange("the number of queries", request.queries_size(), rpc::kMaxBatchItems));
  std::vector<engine::Query> queries;
  for (const v1::Query& query : request.queries()) queries.push_back(ParseQuery(query));
  ASSIGN_OR_RETURN(const engine::FeatureVectors vectors,
                   engine::ComputeVectors(*collection, queries, request.feature(), call.cancelled));
  v1::BatchComputeVectorsResponse response;
  response.set_feature(vectors.feature);
  response.set_model(vectors.answers.model);
  AddItems(vectors.answers.items, VectorMessageOf, *response.mutable_vectors());
  return response;
}

Status StreamDuplicates(const CallContext& call, const v1::FindDuplicatesRequest& request,
                        grpc::ServerWriter<v1::FindDuplicatesResponse>& writer) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  ASSIGN_OR_RETURN(const engine::Filter filter, ParseFilter("filter", request.filter()));
  ASSIGN_OR_RETURN(const Relation widest, ParseWidest("widest", request.widest()));
  v1::FindDuplicatesResponse response;
  const auto report = [&](int checked, int total) {
    response.set_checked_images(checked);
    response.set_total_images(total);
    writer.Write(response);
  };
  ASSIGN_OR_RETURN(const auto groups,
                   engine::FindDuplicates(*collection, filter, widest, report, call.cancelled));
  for (const std::vector<engine::Duplicate>& group : groups) {
    response.clear_groups();
    *response.add_groups() = ToProto(group);
    if (!writer.Write(response)) break;
  }
  return OkStatus();
}

template <typename Request>
StatusOr<std::vector<engine::DismissalRecord>> ParseDismissals(const Request& request) {
  RETURN_IF_ERROR(
      CheckRange("the number of dismissals", request.dismissals_size(), rpc::kMaxBatchItems));
  std::vector<engine::DismissalRecord> pairs(request.dismissals_size());
  for (int i = 0; i < request.dismissals_size(); ++i) {
    ASSIGN_OR_RETURN(pairs[i],
                     ParseDismissal(fmt::format("dismissals[{}]", i), request.dismissals(i)));
  }
  return pairs;
}

StatusOr<v1::BatchCreateDismissalsResponse> CreateDismissals(
    const CallContext& call, const v1::BatchCreateDismissalsRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.parent()));
  ASSIGN_OR_RETURN(auto pairs, ParseDismissals(request));
  ASSIGN_OR_RETURN(pairs, engine::Dismiss(*collection, std::move(pairs), call.cancelled));
  v1::BatchCreateDismissalsResponse response;
  for (const engine::DismissalRecord& pair : pairs) *response.add_dismissals() = ToProto(pair);
  return response;
}

StatusOr<v1::ListDismissalsResponse> PageOfDismissals(const CallContext& call,
                                                      const v1::ListDismissalsRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.parent()));
  RETURN_IF_ERROR(CheckRange("page_size", request.page_size(), rpc::kMaxBatchItems));
  const int page_size = request.page_size() > 0 ? request.page_size() : rpc::kMaxBatchItems;
  std::string from;
  if (!absl::WebSafeBase64Unescape(request.page_token(), &from))
    return Error(Code::kInvalidArgument, "page_token is not one that this method gave");
  v1::ListDismissalsResponse response;
  const auto take = [&](const engine::DismissalRecord& pair) {
    if (response.dismissals_size() == page_size) {
      response.set_next_page_token(absl::WebSafeBase64Escape(store::PairKey(pair)));
      return store::EndScan();
    }
    *response.add_dismissals() = ToProto(pair);
    return OkStatus();
  };
  RETURN_IF_ERROR(
      store::DismissalStore(collection->database(), collection->name()).ForEach(take, from));
  return response;
}

StatusOr<v1::BatchDeleteDismissalsResponse> DeleteDismissals(
    const CallContext& call, const v1::BatchDeleteDismissalsRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.parent()));
  ASSIGN_OR_RETURN(auto pairs, ParseDismissals(request));
  RETURN_IF_ERROR(engine::UndoDismissals(*collection, std::move(pairs), call.cancelled));
  return v1::BatchDeleteDismissalsResponse();
}

StatusOr<v1::LearnCostsResponse> Learn(const CallContext& call,
                                       const v1::LearnCostsRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  ASSIGN_OR_RETURN(const engine::LearnedCosts learned,
                   engine::LearnAndStoreCosts(*collection, call.cancelled));
  v1::LearnCostsResponse response;
  response.set_image_count(learned.images);
  response.set_class_count(learned.classes);
  return response;
}

Status StreamReindexing(const CallContext& call, const v1::ReindexRequest& request,
                        grpc::ServerWriter<v1::ReindexResponse>& writer) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  const auto report = [&](const engine::ReindexProgress& progress) {
    v1::ReindexResponse response;
    response.set_checked_images(progress.checked);
    response.set_total_images(progress.total);
    response.set_reindexed_images(progress.reindexed);
    response.mutable_damaged_ids()->Assign(progress.damaged_ids.begin(),
                                           progress.damaged_ids.end());
    writer.Write(response);
  };
  return engine::Reindex(call.engine.indexer(), *collection,
                         {request.unindexed_only(), request.verify_pictures()}, report,
                         call.cancelled);
}

struct SearchService final : Dispatched<v1::SearchService::WithStreamedUnaryMethod_Search<
                                 v1::SearchService::WithStreamedUnaryMethod_BatchSearch<
                                     v1::SearchService::WithStreamedUnaryMethod_BatchComputeVectors<
                                         v1::SearchService::Service>>>> {
  using Dispatched::Dispatched;
  BOCAGE_UPLOAD_METHOD(v1, Search, kQuery, SearchOne)
  BOCAGE_UPLOAD_METHOD(v1, BatchSearch, kQuery, SearchMany)
  BOCAGE_UPLOAD_METHOD(v1, BatchComputeVectors, kQuery, Vectorize)
  BOCAGE_STREAM_METHOD(v1, FindDuplicates, kQuery, StreamDuplicates)
  BOCAGE_UNARY_METHOD(v1, BatchCreateDismissals, kChange, CreateDismissals)
  BOCAGE_UNARY_METHOD(v1, ListDismissals, kQuery, PageOfDismissals)
  BOCAGE_UNARY_METHOD(v1, BatchDeleteDismissals, kChange, DeleteDismissals)
  BOCAGE_UNARY_METHOD(v1, LearnCosts, kChange, Learn)
  BOCAGE_STREAM_METHOD(v1, Reindex, kChange, StreamReindexing)
};

}  // namespace

std::unique_ptr<grpc::Service> MakeSearchService(CallDispatcher& dispatcher) {
  return std::make_unique<SearchService>(dispatcher);
}

}  // namespace bocage::coordinator
