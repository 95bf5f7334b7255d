#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "bocage/cluster/v1/tasks.grpc.pb.h"
#include "core/base/status.h"

namespace bocage::worker {

// A worker's calls to its coordinator. Those that take `stop` try again, with growing pauses, until
// they get an answer or are stopped. Safe to use from many threads.
class Link {
 public:
  Link(const std::shared_ptr<grpc::Channel>& coordinator, int threads, bool remote = false);

  bool in_contact() const { return contact_ == Contact::kMade; }

  StatusOr<cluster::v1::LeaseTaskResponse> Lease(const std::stop_token& stop);
  StatusOr<cluster::v1::BatchGetPicturesResponse> Fetch(
      const cluster::v1::BatchGetPicturesRequest& request, const std::stop_token& stop);
  StatusOr<std::string> FetchBackbone(const std::string& collection, const std::string& digest,
                                      const std::stop_token& stop);
  Status Finish(const cluster::v1::TaskId& id, StatusOr<std::string> result,
                const std::stop_token& stop);

  // These two try once.
  StatusOr<cluster::v1::RenewLeasesResponse> Renew(const std::vector<cluster::v1::TaskId>& tasks);
  Status Leave();

 private:
  using Stub = cluster::v1::TaskService::Stub;
  template <typename Request, typename Response>
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Response*);
  enum class Contact : uint8_t { kUntried, kMade, kLost };

  template <typename Request, typename Response>
  StatusOr<Response> Try(Method<Request, Response> method, const Request& request,
                         std::chrono::seconds time, const std::stop_token& stop = {});
  template <typename Request, typename Response>
  StatusOr<Response> CallWithRetry(Method<Request, Response> method, const Request& request,
                                   std::chrono::seconds time, const std::stop_token& stop);

  Stub stub_;
  cluster::v1::WorkerInfo info_;
  std::atomic<Contact> contact_ = Contact::kUntried;
};

}  // namespace bocage::worker
