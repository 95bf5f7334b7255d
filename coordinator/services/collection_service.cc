#include "bocage/v1/collections.grpc.pb.h"
#include "coordinator/services/models.h"
#include "coordinator/services/services.h"
#include "engine/indexing/reindex.h"
#include "rpc/limits.h"
#include "store/collection_store.h"

namespace bocage::coordinator {
namespace {

StatusOr<v1::Collection> DescribeCollection(const engine::Collection& collection,
                                            bool with_labels) {
  ASSIGN_OR_RETURN(const engine::Collection::Summary summary, collection.Describe(with_labels));
  v1::Collection described;
  described.set_name(rpc::CollectionName(collection.name()));
  described.set_image_count(summary.counts.images);
  described.set_background_count(summary.counts.backgrounds);
  described.set_unindexed_count(summary.counts.unindexed);
  described.set_model_count(summary.models);
  if (summary.active_model > 0)
    described.set_active_model(store::ModelId{collection.name(), summary.active_model}.Name());
  if (!summary.backbone.digest().empty())
    *described.mutable_backbone() = Convert<v1::Backbone>(summary.backbone);
  if (!with_labels) return described;
  for (const auto& [label, images] : summary.counts.by_label) {
    v1::LabelCount& count = *described.add_labels();
    count.set_label(label);
    count.set_image_count(images);
  }
  return described;
}

StatusOr<v1::ListCollectionsResponse> List(const CallContext& call,
                                           const v1::ListCollectionsRequest& request) {
  RETURN_IF_ERROR(CheckRange("page_size", request.page_size(), rpc::kMaxBatchItems));
  const int page_size = request.page_size() > 0 ? request.page_size() : rpc::kMaxBatchItems;
  ASSIGN_OR_RETURN(const std::set<std::string> names,
                   store::CollectionNames(call.engine.database()));
  v1::ListCollectionsResponse response;
  for (auto name = names.lower_bound(request.page_token()); name != names.end(); ++name) {
    if (response.collections_size() == page_size) {
      response.set_next_page_token(*name);
      break;
    }
    ASSIGN_OR_RETURN(
        *response.add_collections(),
        DescribeCollection(*call.engine.collections().Open(*name), /*with_labels=*/false));
  }
  return response;
}

StatusOr<v1::GetCollectionResponse> Get(const CallContext& call,
                                        const v1::GetCollectionRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.name()));
  RETURN_IF_ERROR(collection->CheckExists());
  v1::GetCollectionResponse response;
  ASSIGN_OR_RETURN(*response.mutable_collection(),
                   DescribeCollection(*collection, /*with_labels=*/true));
  return response;
}

StatusOr<v1::DeleteCollectionResponse> Delete(const CallContext& call,
                                              const v1::DeleteCollectionRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.name()));
  RETURN_IF_ERROR(call.engine.trainer().CancelAll(*collection, call.cancelled));
  RETURN_IF_ERROR(collection->Delete(call.cancelled));
  return v1::DeleteCollectionResponse();
}

StatusOr<v1::SetBackboneResponse> PutBackbone(const CallContext& call,
                                              const v1::SetBackboneRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  ASSIGN_OR_RETURN(const engine::BackboneRecord backbone,
                   collection->backbones().Set(request.content(), request.preprocessor_config(),
                                               request.title(), call.cancelled));
  // The backbone is stored, so this goes on even if the caller has gone.
  RETURN_IF_ERROR(engine::MarkUnindexed(*collection, engine::NeverCancelled));
  if (call.is_server)
    RETURN_IF_ERROR(call.engine.QueueUnindexed(*collection, engine::NeverCancelled));
  v1::SetBackboneResponse response;
  *response.mutable_backbone() = Convert<v1::Backbone>(backbone);
  return response;
}

StatusOr<v1::DeleteBackboneResponse> RemoveBackbone(const CallContext& call,
                                                    const v1::DeleteBackboneRequest& request) {
  ASSIGN_OR_RETURN(const CollectionPointer collection, call.Open(request.collection()));
  RETURN_IF_ERROR(collection->backbones().Remove(call.cancelled));
  return v1::DeleteBackboneResponse();
}

struct CollectionService final
    : Dispatched<v1::CollectionService::WithStreamedUnaryMethod_SetBackbone<
          v1::CollectionService::Service>> {
  using Dispatched::Dispatched;
  BOCAGE_UNARY_METHOD(v1, ListCollections, kQuery, List)
  BOCAGE_UNARY_METHOD(v1, GetCollection, kQuery, Get)
  BOCAGE_UNARY_METHOD(v1, DeleteCollection, kChange, Delete)
  BOCAGE_UPLOAD_METHOD(v1, SetBackbone, kChange, PutBackbone)
  BOCAGE_UNARY_METHOD(v1, DeleteBackbone, kChange, RemoveBackbone)
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCollectionService(CallDispatcher& dispatcher) {
  return std::make_unique<CollectionService>(dispatcher);
}

}  // namespace bocage::coordinator
