#include "bocage/cluster/v1/replicas.grpc.pb.h"
#include "coordinator/replication/feed.h"
#include "coordinator/services/services.h"

namespace bocage::coordinator {
namespace {

class ReplicaService final : public cluster::v1::ReplicaService::Service {
 public:
  ReplicaService(Front& front, Feed* feed) : front_(front), feed_(feed) {}

  grpc::Status Follow(grpc::ServerContext* context, const cluster::v1::FollowRequest* request,
                      grpc::ServerWriter<cluster::v1::FollowResponse>* writer) override {
    return front_.Serve(context, kWatch, *request, [&](const Grounds& /*grounds*/) {
      if (feed_ == nullptr) return Error(Code::kFailedPrecondition, "only a server has replicas");
      return feed_->Serve(*request, [&](const auto& response) { return writer->Write(response); });
    });
  }

 private:
  Front& front_;
  Feed* feed_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeReplicaService(Front& front, Feed* feed) {
  return std::make_unique<ReplicaService>(front, feed);
}

}  // namespace bocage::coordinator
