#include <array>
#include <vector>

#include "bocage/v1/search.grpc.pb.h"
#include "coordinator/services/conversions.h"
#include "coordinator/services/services.h"
#include "core/features/embedding/extractor.h"
#include "engine/indexing/reindex.h"
#include "engine/limits.h"
#include "engine/search/duplicates.h"
#include "engine/search/search.h"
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

v1::SearchResult ResultOfSearch(const engine::SearchResult& found) {
  constexpr std::array kKinds = {v1::KINSHIP_IDENTICAL, v1::KINSHIP_COPY, v1::KINSHIP_SIMILAR,
                                 v1::KINSHIP_SIMILAR, v1::KINSHIP_UNSPECIFIED};
  v1::SearchResult result;
  for (const auto& [image, score, kind, placement, duplication] : found.matches) {
    v1::Match& match = *result.add_matches();
    *match.mutable_image() = ToProto(image);
    match.set_score(score);
    match.set_kinship(kKinds[static_cast<int>(kind)]);
    if (!placement || !placement->transform) continue;
    v1::Transform& transform = *match.mutable_transform();
    transform.set_mirrored(placement->transform->mirrored);
    transform.set_rotation(placement->transform->rotation);
    transform.set_scale(placement->transform->scale);
    transform.set_shift_x(placement->transform->shift_x);
    transform.set_shift_y(placement->transform->shift_y);
    *match.mutable_region() = ToProto(placement->region);
    *match.mutable_query_region() = ToProto(placement->query_region);
  }
  return result;
}

template <typename Request>
StatusOr<engine::Answers<engine::SearchResult>> SearchWith(
    const CallContext& call, const Request& request, const std::vector<engine::Query>& queries) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  const v1::SearchOptions& asked = request.options();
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
  return engine::Search(*collection, queries, options, call.cancelled);
}

StatusOr<v1::SearchResponse> SearchOne(const CallContext& call, const v1::SearchRequest& request) {
  ASSIGN_OR_RETURN(const auto answers, SearchWith(call, request, {ParseQuery(request.query())}));
  RETURN_IF_ERROR(answers.items.front().status());
  v1::SearchResponse response;
  response.set_model(answers.model);
  *response.mutable_result() = ResultOfSearch(*answers.items.front());
  return response;
}

StatusOr<v1::BatchSearchResponse> SearchMany(const CallContext& call,
                                             const v1::BatchSearchRequest& request) {
  RETURN_IF_ERROR(CheckRange("the number of queries", request.queries_size(), rpc::kMaxBatchItems));
  std::vector<engine::Query> queries;
  for (const v1::Query& query : request.queries()) queries.push_back(ParseQuery(query));
  ASSIGN_OR_RETURN(const auto answers, SearchWith(call, request, queries));
  v1::BatchSearchResponse response;
  response.set_model(answers.model);
  AddItems(answers.items, ResultOfSearch, *response.mutable_results());
  return response;
}

Status StreamDuplicates(const CallContext& call, const v1::FindDuplicatesRequest& request,
                        grpc::ServerWriter<v1::FindDuplicatesResponse>& writer) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  ASSIGN_OR_RETURN(const engine::Filter filter, ParseFilter("filter", request.filter()));
  v1::FindDuplicatesResponse response;
  const auto report = [&](int checked, int total) {
    response.set_checked_images(checked);
    response.set_total_images(total);
    writer.Write(response);
  };
  ASSIGN_OR_RETURN(const auto groups, engine::FindDuplicates(*collection, filter, Relation::kEdited,
                                                             report, call.cancelled));
  for (const std::vector<engine::Duplicate>& duplicates : groups) {
    response.clear_groups();
    v1::DuplicateGroup& group = *response.add_groups();
    for (const auto& [image, identical_to, relation, changes] : duplicates) {
      v1::DuplicateGroup::Member& member = *group.add_members();
      *member.mutable_image() = ToProto(image);
      member.set_identical_to(identical_to);
    }
    if (!writer.Write(response)) break;
  }
  return OkStatus();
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
  return engine::Reindex(*collection, report, call.cancelled);
}

struct SearchService final
    : Dispatched<v1::SearchService::WithStreamedUnaryMethod_Search<
          v1::SearchService::WithStreamedUnaryMethod_BatchSearch<v1::SearchService::Service>>> {
  using Dispatched::Dispatched;
  BOCAGE_UPLOAD_METHOD(v1, Search, kQuery, SearchOne)
  BOCAGE_UPLOAD_METHOD(v1, BatchSearch, kQuery, SearchMany)
  BOCAGE_STREAM_METHOD(v1, FindDuplicates, kQuery, StreamDuplicates)
  BOCAGE_UNARY_METHOD(v1, LearnCosts, kChange, Learn)
  BOCAGE_STREAM_METHOD(v1, Reindex, kChange, StreamReindexing)
};

}  // namespace

std::unique_ptr<grpc::Service> MakeSearchService(CallDispatcher& dispatcher) {
  return std::make_unique<SearchService>(dispatcher);
}

}  // namespace bocage::coordinator
