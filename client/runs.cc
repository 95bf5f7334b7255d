#include <utility>

#include "bocage/v1/training.grpc.pb.h"
#include "client/connection.h"
#include "rpc/names.h"

namespace bocage {
namespace {

using Training = v1::TrainingService::Stub;

template <typename Response>
StatusOr<v1::TrainingRun> RunOf(const StatusOr<Response>& response) {
  RETURN_IF_ERROR(response.status());
  return response->training_run();
}

}  // namespace

StatusOr<v1::TrainingRun> Client::StartRun(const v1::TrainingOptions& options,
                                           std::vector<std::string> image_ids,
                                           std::vector<std::string> background_ids,
                                           bool no_detector) const {
  auto request = RequestFor<v1::CreateTrainingRunRequest>(collection_);
  request.set_no_detector(no_detector);
  *request.mutable_options() = options;
  for (std::string& id : image_ids) request.add_image_ids(std::move(id));
  for (std::string& id : background_ids) request.add_background_ids(std::move(id));
  return RunOf(connection_->Call(&Training::CreateTrainingRun, request));
}

StatusOr<v1::TrainingRun> Client::StartExtension(const std::string& model, int trees) const {
  auto request = RequestFor<v1::CreateTrainingRunRequest>(collection_);
  request.set_base_model(NameOf(rpc::kModels, model));
  request.mutable_options()->set_trees(trees);
  return RunOf(connection_->Call(&Training::CreateTrainingRun, request));
}

StatusOr<v1::Model> Client::AwaitRun(const std::string& run, const Progress& progress,
                                     const std::function<void()>& on_lost_contact) const {
  const auto request = RequestFor<v1::WatchTrainingRunRequest>(NameOf(rpc::kTrainingRuns, run));
  v1::TrainingRun last;
  const auto take = [&](const v1::WatchTrainingRunResponse& response) {
    last = response.training_run();
    if (progress) progress(last);
  };
  RETURN_IF_ERROR(connection_->Follow(&Training::WatchTrainingRun, request, take, on_lost_contact));
  if (last.has_model()) return last.model();
  if (last.has_error()) return rpc::FromProto(last.error());
  return Error(Code::kAborted, "the run was interrupted; the command that began it resumes it");
}

StatusOr<v1::Model> Client::Train(const v1::TrainingOptions& options,
                                  std::vector<std::string> image_ids, const Progress& progress,
                                  std::vector<std::string> background_ids) const {
  ASSIGN_OR_RETURN(const v1::TrainingRun run,
                   StartRun(options, std::move(image_ids), std::move(background_ids)));
  return AwaitRun(run.name(), progress);
}

StatusOr<std::vector<v1::TrainingRun>> Client::ListRuns() const {
  return connection_->List(&Training::ListTrainingRuns, collection_,
                           &v1::ListTrainingRunsResponse::mutable_training_runs);
}

StatusOr<v1::TrainingRun> Client::GetRun(const std::string& run) const {
  return RunOf(connection_->Call(&Training::GetTrainingRun, NameOf(rpc::kTrainingRuns, run)));
}

StatusOr<v1::TrainingRun> Client::CancelRun(const std::string& run) const {
  return RunOf(connection_->Call(&Training::CancelTrainingRun, NameOf(rpc::kTrainingRuns, run)));
}

}  // namespace bocage
