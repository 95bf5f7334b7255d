#include "bocage/v1/collections.grpc.pb.h"
#include "client/connection.h"

namespace bocage {

using Collections = v1::CollectionService::Stub;

StatusOr<std::vector<v1::Collection>> Client::ListCollections() const {
  return connection_->List(&Collections::ListCollections, v1::ListCollectionsRequest(),
                           &v1::ListCollectionsResponse::mutable_collections);
}

StatusOr<v1::Collection> Client::GetCollection() const {
  ASSIGN_OR_RETURN(const v1::GetCollectionResponse response,
                   connection_->Call(&Collections::GetCollection,
                                     Naming<v1::GetCollectionRequest>(collection_)));
  return response.collection();
}

Status Client::DeleteCollection() const {
  return connection_
      ->Call(&Collections::DeleteCollection, Naming<v1::DeleteCollectionRequest>(collection_))
      .status();
}

}  // namespace bocage
