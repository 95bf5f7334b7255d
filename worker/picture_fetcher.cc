#include "worker/picture_fetcher.h"

#include <grpcpp/channel.h>

#include <algorithm>
#include <utility>

#include "core/features/indexing_task.h"
#include "monitoring/log.h"
#include "rpc/errors.h"

namespace bocage::worker {

using cluster::v1::BatchGetPicturesRequest;
using cluster::v1::BatchGetPicturesResponse;

PictureFetcher::PictureFetcher(Link& coordinator, const Options& options)
    : coordinator_(coordinator),
      replicas_(options.replicas == nullptr ? nullptr
                                            : cluster::v1::TaskService::NewStub(options.replicas)),
      cache_(options.picture_cache_bytes) {
  if (options.metrics != nullptr) {
    count_picture_ =
        options.metrics->AddCounter("worker_pictures_total", "Pictures fetched, by source.");
  }
}

BatchGetPicturesResponse PictureFetcher::AskReplica(const BatchGetPicturesRequest& request,
                                                    const std::stop_token& stop) {
  constexpr std::chrono::seconds kTimeout(5);
  constexpr std::chrono::seconds kRest(30);
  if (replicas_ == nullptr || Clock::now() < replicas_down_until_.load()) return {};
  grpc::ClientContext call;
  call.set_deadline(std::chrono::system_clock::now() + kTimeout);
  const std::stop_callback cancel(stop, [&] { call.TryCancel(); });
  BatchGetPicturesResponse response;
  const Status status = rpc::FromGrpc(replicas_->BatchGetPictures(&call, request, &response));
  if (status.ok()) return response;
  // One that has not yet heard of the work says NOT_FOUND.
  if (!absl::IsNotFound(status) && !stop.stop_requested()) {
    replicas_down_until_ = Clock::now() + kRest;
    Log(monitoring::Level::kWarning, "cannot read from the replicas, and will try again later",
        {{"cause", status}});
  }
  return {};
}

StatusOr<std::vector<std::string>> PictureFetcher::Fetch(const cluster::v1::TaskId& task,
                                                         std::span<const std::string> digests,
                                                         const std::stop_token& stop) {
  std::vector<std::string> pictures;
  for (const std::string& digest : digests) pictures.push_back(cache_.Find(digest).value_or(""));
  // Indexing reads each picture once.
  const bool keeps = task.kind() != kIndexingTaskKind;
  const std::string run = fmt::format("{}/{}", task.collection(), task.run());
  for (const bool from_replica : {true, false}) {
    BatchGetPicturesRequest request;
    request.set_collection(task.collection());
    std::vector<size_t> places;
    for (size_t i = 0; i < digests.size(); ++i) {
      if (!pictures[i].empty()) continue;
      places.push_back(i);
      request.add_digests(digests[i]);
    }
    if (places.empty()) break;
    ASSIGN_OR_RETURN(BatchGetPicturesResponse response,
                     from_replica ? AskReplica(request, stop) : coordinator_.Fetch(request, stop));
    for (int i = 0; i < response.pictures_size(); ++i) {
      std::string& picture = pictures[places.at(i)] = std::move(*response.mutable_pictures(i));
      if (picture.empty()) continue;
      if (keeps) cache_.Offer(run, request.digests(i), picture);
      if (count_picture_) count_picture_({{"source", from_replica ? "replica" : "coordinator"}});
    }
  }
  return pictures;
}

}  // namespace bocage::worker
