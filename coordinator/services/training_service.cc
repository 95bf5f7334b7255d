#include "bocage/v1/training.grpc.pb.h"
#include "coordinator/services/services.h"
#include "rpc/limits.h"
#include "rpc/names.h"

namespace bocage::coordinator {
namespace {

constexpr std::chrono::seconds kHeartbeat(1);

class TrainingService final : public v1::TrainingService::Service {
 public:
  explicit TrainingService(Trainer& trainer) : trainer_(trainer) {}

  grpc::Status CreateTrainingRun(grpc::ServerContext* /*context*/,
                                 const v1::CreateTrainingRunRequest* request,
                                 v1::CreateTrainingRunResponse* response) override {
    return Reply(Create(*request), response);
  }

  grpc::Status WatchTrainingRun(grpc::ServerContext* /*context*/,
                                const v1::WatchTrainingRunRequest* request,
                                grpc::ServerWriter<v1::WatchTrainingRunResponse>* writer) override {
    return rpc::ToGrpc(Watch(*request, *writer));
  }

 private:
  StatusOr<v1::CreateTrainingRunResponse> Create(const v1::CreateTrainingRunRequest& request) {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.parent()));
    RETURN_IF_ERROR(CheckRange("options.preset", request.options().preset(), v1::Preset_MAX));
    RETURN_IF_ERROR(CheckRange("options.trees", request.options().trees(), rpc::kMostTrees));
    v1::CreateTrainingRunResponse response;
    ASSIGN_OR_RETURN(*response.mutable_training_run(), trainer_.Start(collection, request));
    return response;
  }

  Status Watch(const v1::WatchTrainingRunRequest& request,
               grpc::ServerWriter<v1::WatchTrainingRunResponse>& writer) {
    ASSIGN_OR_RETURN(const rpc::Numbered name,
                     rpc::ParseNumberedName(request.name(), rpc::kTrainingRuns));
    v1::WatchTrainingRunResponse response;
    int tasks_seen = -1;
    do {
      ASSIGN_OR_RETURN(*response.mutable_training_run(),
                       trainer_.Watch({name.collection, name.number}, tasks_seen, kHeartbeat));
      tasks_seen = response.training_run().completed_tasks();
    } while (writer.Write(response) &&
             response.training_run().state() == v1::TrainingRun::STATE_RUNNING);
    return OkStatus();
  }

  Trainer& trainer_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeTrainingService(Trainer& trainer) {
  return std::make_unique<TrainingService>(trainer);
}

}  // namespace bocage::coordinator
