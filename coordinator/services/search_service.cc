#include "bocage/v1/search.grpc.pb.h"
#include "coordinator/services/services.h"
#include "imaging/decode.h"
#include "rpc/limits.h"
#include "rpc/names.h"

namespace bocage::coordinator {
namespace {

constexpr int kDefaultMatches = 10;

template <typename Request>
StatusOr<std::string> CheckedCollection(const Request& request) {
  RETURN_IF_ERROR(CheckRange("options.k", request.options().k(), rpc::kMostMatches));
  RETURN_IF_ERROR(CheckRange("options.distance", request.options().distance(), v1::Distance_MAX));
  return rpc::ParseCollectionName(request.collection());
}

class SearchService final : public v1::SearchService::Service {
 public:
  SearchService(Library& library, ThreadPool& pool) : library_(library), pool_(pool) {}

  grpc::Status Search(grpc::ServerContext* /*context*/, const v1::SearchRequest* request,
                      v1::SearchResponse* response) override {
    return Reply(SearchOne(*request), response);
  }

  grpc::Status BatchSearch(grpc::ServerContext* /*context*/, const v1::BatchSearchRequest* request,
                           v1::BatchSearchResponse* response) override {
    return Reply(SearchMany(*request), response);
  }

 private:
  StatusOr<v1::SearchResult> SearchFile(const std::string& collection, std::string_view file,
                                        const v1::SearchOptions& options) {
    ASSIGN_OR_RETURN(const imaging::DecodedImage image, imaging::DecodeImage(file));
    ASSIGN_OR_RETURN(const std::vector<Match> matches,
                     library_.Nearest(collection, Histogram::Of(Signature::Of(image.picture)),
                                      options.k() == 0 ? kDefaultMatches : options.k()));
    v1::SearchResult result;
    for (const Match& match : matches) {
      v1::Match& sent = *result.add_matches();
      sent.set_id(match.id);
      sent.set_label(match.label);
      sent.set_score(match.score);
    }
    return result;
  }

  StatusOr<v1::SearchResponse> SearchOne(const v1::SearchRequest& request) {
    ASSIGN_OR_RETURN(const std::string collection, CheckedCollection(request));
    StatusOr<v1::SearchResult> result;
    pool_.ForEach(
        1, [&](int) { result = SearchFile(collection, request.content(), request.options()); });
    v1::SearchResponse response;
    ASSIGN_OR_RETURN(*response.mutable_result(), std::move(result));
    return response;
  }

  StatusOr<v1::BatchSearchResponse> SearchMany(const v1::BatchSearchRequest& request) {
    const int count = request.contents_size();
    RETURN_IF_ERROR(CheckRange("the number of contents", count, rpc::kMostBatchItems));
    ASSIGN_OR_RETURN(const std::string collection, CheckedCollection(request));
    v1::BatchSearchResponse response;
    for (int i = 0; i < count; ++i) response.add_results();
    pool_.ForEach(count, [&](int i) {
      FillItem(SearchFile(collection, request.contents(i), request.options()),
               *response.mutable_results(i));
    });
    return response;
  }

  Library& library_;
  ThreadPool& pool_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeSearchService(Library& library, ThreadPool& pool) {
  return std::make_unique<SearchService>(library, pool);
}

}  // namespace bocage::coordinator
