#include "bocage/v1/training.grpc.pb.h"
#include "coordinator/services/paging.h"
#include "coordinator/services/services.h"
#include "coordinator/training/trainer.h"
#include "rpc/limits.h"
#include "rpc/names.h"

namespace bocage::coordinator {
namespace {

constexpr std::chrono::seconds kHeartbeat(1);

StatusOr<store::RunId> ParseRunName(const std::string& name) {
  ASSIGN_OR_RETURN(const rpc::Numbered run, rpc::ParseNumberedName(name, rpc::kTrainingRuns));
  return store::RunId{run.collection, run.number};
}

template <typename Response>
StatusOr<Response> WithRun(StatusOr<v1::TrainingRun> run) {
  Response response;
  ASSIGN_OR_RETURN(*response.mutable_training_run(), std::move(run));
  return response;
}

StatusOr<v1::CreateTrainingRunResponse> Create(const Grounds& grounds,
                                               const v1::CreateTrainingRunRequest& request) {
  ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.parent()));
  RETURN_IF_ERROR(CheckRange("options.preset", request.options().preset(), v1::Preset_MAX));
  RETURN_IF_ERROR(CheckRange("options.trees", request.options().trees(), rpc::kMostTrees));
  return WithRun<v1::CreateTrainingRunResponse>(grounds.trainer.Start(collection, request));
}

Status Watch(const Grounds& grounds, const v1::WatchTrainingRunRequest& request,
             grpc::ServerWriter<v1::WatchTrainingRunResponse>& writer) {
  ASSIGN_OR_RETURN(const store::RunId id, ParseRunName(request.name()));
  v1::WatchTrainingRunResponse response;
  int tasks_seen = -1;
  do {
    ASSIGN_OR_RETURN(*response.mutable_training_run(),
                     grounds.trainer.Watch(id, tasks_seen, kHeartbeat));
    tasks_seen = response.training_run().completed_tasks();
  } while (writer.Write(response) &&
           response.training_run().state() == v1::TrainingRun::STATE_RUNNING);
  return OkStatus();
}

StatusOr<v1::GetTrainingRunResponse> Get(const Grounds& grounds,
                                         const v1::GetTrainingRunRequest& request) {
  ASSIGN_OR_RETURN(const store::RunId id, ParseRunName(request.name()));
  return WithRun<v1::GetTrainingRunResponse>(grounds.trainer.Describe(id));
}

StatusOr<v1::ListTrainingRunsResponse> List(const Grounds& grounds,
                                            const v1::ListTrainingRunsRequest& request) {
  ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(request.parent()));
  ASSIGN_OR_RETURN(std::vector<int> numbers, store::RunStore(grounds.database).List(collection));
  v1::ListTrainingRunsResponse response;
  ASSIGN_OR_RETURN(const std::vector<int> page, PageOf(std::move(numbers), request, response));
  for (const int number : page) {
    v1::TrainingRun& run = *response.add_training_runs();
    ASSIGN_OR_RETURN(run, grounds.trainer.Describe({collection, number}));
    if (run.has_model()) Abridge(*run.mutable_model());
  }
  return response;
}

StatusOr<v1::CancelTrainingRunResponse> Cancel(const Grounds& grounds,
                                               const v1::CancelTrainingRunRequest& request) {
  ASSIGN_OR_RETURN(const store::RunId id, ParseRunName(request.name()));
  return WithRun<v1::CancelTrainingRunResponse>(grounds.trainer.Cancel(id));
}

class TrainingService final : public v1::TrainingService::Service {
 public:
  explicit TrainingService(Front& front) : front_(front) {}

  grpc::Status CreateTrainingRun(grpc::ServerContext* context,
                                 const v1::CreateTrainingRunRequest* request,
                                 v1::CreateTrainingRunResponse* response) override {
    return front_.Answer(context, kChange, request, response, Create);
  }

  grpc::Status WatchTrainingRun(grpc::ServerContext* context,
                                const v1::WatchTrainingRunRequest* request,
                                grpc::ServerWriter<v1::WatchTrainingRunResponse>* writer) override {
    return front_.Serve(context, kWatch, *request,
                        [&](const Grounds& grounds) { return Watch(grounds, *request, *writer); });
  }

  grpc::Status GetTrainingRun(grpc::ServerContext* context,
                              const v1::GetTrainingRunRequest* request,
                              v1::GetTrainingRunResponse* response) override {
    return front_.Answer(context, kWatch, request, response, Get);
  }

  grpc::Status ListTrainingRuns(grpc::ServerContext* context,
                                const v1::ListTrainingRunsRequest* request,
                                v1::ListTrainingRunsResponse* response) override {
    return front_.Answer(context, kWatch, request, response, List);
  }

  grpc::Status CancelTrainingRun(grpc::ServerContext* context,
                                 const v1::CancelTrainingRunRequest* request,
                                 v1::CancelTrainingRunResponse* response) override {
    return front_.Answer(context, kChange, request, response, Cancel);
  }

 private:
  Front& front_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeTrainingService(Front& front) {
  return std::make_unique<TrainingService>(front);
}

}  // namespace bocage::coordinator
