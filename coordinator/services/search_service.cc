#include "bocage/v1/search.grpc.pb.h"
#include "coordinator/search/duplicates.h"
#include "coordinator/services/services.h"
#include "rpc/limits.h"
#include "rpc/names.h"

namespace bocage::coordinator {
namespace {

class SearchService final : public v1::SearchService::Service {
 public:
  explicit SearchService(const SearchGrounds& grounds) : grounds_(grounds) {}

  grpc::Status Search(grpc::ServerContext* /*context*/, const v1::SearchRequest* request,
                      v1::SearchResponse* response) override {
    return Reply(SearchOne(*request), response);
  }

  grpc::Status BatchSearch(grpc::ServerContext* /*context*/, const v1::BatchSearchRequest* request,
                           v1::BatchSearchResponse* response) override {
    return Reply(SearchMany(*request), response);
  }

  grpc::Status FindDuplicates(grpc::ServerContext* /*context*/,
                              const v1::FindDuplicatesRequest* request,
                              grpc::ServerWriter<v1::FindDuplicatesResponse>* writer) override {
    return rpc::ToGrpc(StreamDuplicates(*request, *writer));
  }

  grpc::Status LearnCosts(grpc::ServerContext* /*context*/, const v1::LearnCostsRequest* request,
                          v1::LearnCostsResponse* response) override {
    const StatusOr<std::string> collection = rpc::ParseCollectionName(request->collection());
    return Reply(
        collection.ok() ? LearnAndStoreCosts(grounds_.database, *collection) : collection.status(),
        response);
  }

 private:
  template <typename Request>
  StatusOr<coordinator::Search> Open(const Request& request) const {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.collection()));
    RETURN_IF_ERROR(CheckRange("options.k", request.options().k(), rpc::kMostMatches));
    return coordinator::Search::Open(grounds_, collection, request.options());
  }

  StatusOr<v1::SearchResponse> SearchOne(const v1::SearchRequest& request) const {
    ASSIGN_OR_RETURN(const coordinator::Search search, Open(request));
    StatusOr<v1::SearchResult> result;
    grounds_.pool.ForEach(1, [&](int) { result = search.Run(request.query()); });
    v1::SearchResponse response;
    response.set_model(search.model());
    ASSIGN_OR_RETURN(*response.mutable_result(), std::move(result));
    return response;
  }

  StatusOr<v1::BatchSearchResponse> SearchMany(const v1::BatchSearchRequest& request) const {
    const int count = request.queries_size();
    RETURN_IF_ERROR(CheckRange("the number of queries", count, rpc::kMostBatchItems));
    ASSIGN_OR_RETURN(const coordinator::Search search, Open(request));
    v1::BatchSearchResponse response;
    response.set_model(search.model());
    for (int i = 0; i < count; ++i) response.add_results();
    grounds_.pool.ForEach(count, [&](int i) {
      FillItem(search.Run(request.queries(i)), *response.mutable_results(i));
    });
    return response;
  }

  Status StreamDuplicates(const v1::FindDuplicatesRequest& request,
                          grpc::ServerWriter<v1::FindDuplicatesResponse>& writer) const {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.collection()));
    RETURN_IF_ERROR(CheckFilter("filter", request.filter()));
    v1::FindDuplicatesResponse response;
    const auto report = [&](int checked, int total) {
      response.set_checked_images(checked);
      response.set_total_images(total);
      return writer.Write(response);
    };
    ASSIGN_OR_RETURN(auto groups,
                     coordinator::FindDuplicates(grounds_, collection, request.filter(), report));
    for (v1::DuplicateGroup& group : groups) {
      response.clear_groups();
      *response.add_groups() = std::move(group);
      if (!writer.Write(response)) break;
    }
    return OkStatus();
  }

  SearchGrounds grounds_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeSearchService(const SearchGrounds& grounds) {
  return std::make_unique<SearchService>(grounds);
}

}  // namespace bocage::coordinator
