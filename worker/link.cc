#include "worker/link.h"

#include <grpcpp/channel.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "core/learning/task.h"
#include "monitoring/log.h"
#include "rpc/backoff.h"
#include "rpc/errors.h"
#include "rpc/tokens.h"

namespace bocage::worker {
namespace {

namespace tasks = cluster::v1;
using monitoring::Level;

constexpr std::chrono::seconds kLongCall(120);
constexpr std::chrono::seconds kShortCall(2);
// Many workers may share one link, and a download that runs out of time starts again.
constexpr std::chrono::hours kDownload(1);

// A restarted container has the same host name and process id, so a random part tells it from
// the worker that it replaces.
std::string UniqueName() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{}/{}/{:.8}", host.data(), getpid(), rpc::MakeToken());
}

}  // namespace

Link::Link(const std::shared_ptr<grpc::Channel>& coordinator, int threads, bool remote)
    : stub_(coordinator) {
  info_.set_name(UniqueName());
  info_.set_threads(threads);
  info_.set_remote(remote);
  info_.set_algorithm_version(kAlgorithmVersion);
  if (threads > 0)
    Log(Level::kInfo, "a worker starts", {{"name", info_.name()}, {"threads", threads}});
}

template <typename Request, typename Response>
StatusOr<Response> Link::Try(Method<Request, Response> method, const Request& request,
                             std::chrono::seconds time, const std::stop_token& stop) {
  grpc::ClientContext call;
  call.set_deadline(std::chrono::system_clock::now() + time);
  // A channel makes little effort to reconnect unless a call is waiting for it.
  call.set_wait_for_ready(contact_ == Contact::kLost && stop.stop_possible());
  const std::stop_callback cancel(stop, [&] { call.TryCancel(); });
  Response response;
  Status status = rpc::FromGrpc((stub_.*method)(&call, request, &response));
  if (status.ok()) {
    if (contact_.exchange(Contact::kMade) != Contact::kMade)
      Log(Level::kInfo, "reached the coordinator");
    return response;
  }
  if (rpc::IsLostContact(status) && !stop.stop_requested() &&
      contact_.exchange(Contact::kLost) != Contact::kLost) {
    Log(Level::kWarning, "cannot reach the coordinator, and will keep trying",
        {{"cause", WithReason(status, reason::kServerUnreachable.name)}});
  }
  return status;
}

template <typename Request, typename Response>
StatusOr<Response> Link::CallWithRetry(Method<Request, Response> method, const Request& request,
                                       std::chrono::seconds time, const std::stop_token& stop) {
  for (rpc::Backoff backoff;;) {
    StatusOr<Response> response = Try(method, request, time, stop);
    if (!rpc::IsLostContact(response.status()) || !backoff.Pause(stop)) return response;
  }
}

StatusOr<tasks::LeaseTaskResponse> Link::Lease(const std::stop_token& stop) {
  tasks::LeaseTaskRequest request;
  *request.mutable_worker() = info_;
  return CallWithRetry(&Stub::LeaseTask, request, kLongCall, stop);
}

StatusOr<tasks::BatchGetPicturesResponse> Link::Fetch(const tasks::BatchGetPicturesRequest& request,
                                                      const std::stop_token& stop) {
  return CallWithRetry(&Stub::BatchGetPictures, request, kLongCall, stop);
}

StatusOr<std::string> Link::FetchBackbone(const std::string& collection, const std::string& digest,
                                          const std::stop_token& stop) {
  tasks::GetBackboneRequest request;
  request.set_collection(collection);
  request.set_digest(digest);
  ASSIGN_OR_RETURN(auto response, CallWithRetry(&Stub::GetBackbone, request, kDownload, stop));
  return std::move(*response.mutable_content());
}

Status Link::Finish(const tasks::TaskId& id, StatusOr<std::string> result,
                    const std::stop_token& stop) {
  tasks::FinishTaskRequest request;
  *request.mutable_worker() = info_;
  *request.mutable_id() = id;
  if (result.ok()) {
    request.set_result(*std::move(result));
  } else {
    request.set_failure(MessageOf(result.status()));
  }
  Status sent = CallWithRetry(&Stub::FinishTask, request, kLongCall, stop).status();
  // A result that is too large for the server is reported as a failure, or the run would wait.
  if (request.has_result() && absl::IsResourceExhausted(sent)) Finish(id, sent, stop).IgnoreError();
  return sent;
}

StatusOr<tasks::RenewLeasesResponse> Link::Renew(const std::vector<tasks::TaskId>& tasks) {
  tasks::RenewLeasesRequest request;
  *request.mutable_worker() = info_;
  request.mutable_tasks()->Assign(tasks.begin(), tasks.end());
  return Try(&Stub::RenewLeases, request, kShortCall);
}

Status Link::Leave() {
  tasks::LeaveRequest request;
  *request.mutable_worker() = info_;
  return Try(&Stub::Leave, request, kShortCall).status();
}

}  // namespace bocage::worker
