// The C++ client of a Bocage coordinator. docs/api.md has an example.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bocage/v1/collections.pb.h"
#include "bocage/v1/database.pb.h"
#include "bocage/v1/images.pb.h"
#include "bocage/v1/models.pb.h"
#include "bocage/v1/recognition.pb.h"
#include "bocage/v1/search.pb.h"
#include "bocage/v1/training.pb.h"
#include "core/base/reason.h"
#include "rpc/credentials.h"

namespace grpc {
class Channel;
}

namespace bocage {

v1::Query FileQuery(std::string content);
v1::Query StoredQuery(std::string id);
v1::Dismissal StoredPair(std::string id, std::string other_id);

// Calls one collection. Cheap to copy, and safe to use from many threads. `content` is always the
// bytes of an image file. In a batch, an unreadable image gets an error of its own and the call
// succeeds; the .proto files describe each message. ReasonOf(status) tells errors apart.
class Client {
 public:
  using Progress = std::function<void(const v1::TrainingRun&)>;

  // `address` is HOST:PORT. Nothing is sent until the first call.
  explicit Client(const std::string& address, const std::string& collection = "default",
                  const rpc::Credentials& credentials = {});
  Client(std::shared_ptr<grpc::Channel> channel, const std::string& collection);

  // A client with this deadline for non-streaming calls, instead of 30 minutes. A call that an
  // overloaded server refuses is retried for up to half of it, and at most 10 minutes.
  Client WithTimeout(std::chrono::milliseconds timeout) const;

  StatusOr<std::vector<v1::Collection>> ListCollections() const;
  StatusOr<v1::Collection> GetCollection() const;
  Status DeleteCollection() const;
  // Fills in the request's `collection`.
  StatusOr<v1::Backbone> SetBackbone(v1::SetBackboneRequest request) const;
  Status DeleteBackbone() const;

  // These two act on the whole database. `take` gets the bytes of a backup file, in order.
  Status BackUpDatabase(const std::function<Status(std::string_view)>& take) const;
  Status CheckDatabase(const std::function<void(const v1::CheckDatabaseResponse&)>& report) const;

  // With `index_later`, some may not be searchable until Reindex with `unindexed_only` returns.
  StatusOr<v1::BatchAddImagesResponse> AddImages(std::vector<v1::NewImage> images,
                                                 bool index_later = false) const;

  // Calls `visit` with each image, in order of id.
  Status ListImages(const v1::Filter& filter, const std::function<void(const v1::Image&)>& visit,
                    const std::string& id_prefix = "") const;
  StatusOr<v1::GetImageResponse> GetImage(const std::string& id, int thumbnail_side = 0) const;
  // Fills in the request's `parent`.
  StatusOr<v1::BatchUpdateImagesResponse> UpdateImages(v1::BatchUpdateImagesRequest request) const;
  Status DeleteImages(std::vector<std::string> ids) const;

  // Trains on these stored images, or with no ids on all that have a label, and waits for the
  // model, which is then active. With backgrounds, which by default are the stored ones, it can
  // also detect.
  StatusOr<v1::Model> Train(const v1::TrainingOptions& options = {},
                            std::vector<std::string> image_ids = {},
                            const Progress& progress = nullptr,
                            std::vector<std::string> background_ids = {}) const;

  // Train's two halves. A run goes on without its client. `run` is a run's number or whole name.
  StatusOr<v1::TrainingRun> StartRun(const v1::TrainingOptions& options = {},
                                     std::vector<std::string> image_ids = {},
                                     std::vector<std::string> background_ids = {},
                                     bool no_detector = false) const;
  // Given `on_lost_contact`, calls it if the server goes away, and waits 5 minutes for its return.
  StatusOr<v1::Model> AwaitRun(const std::string& run, const Progress& progress = nullptr,
                               const std::function<void()>& on_lost_contact = nullptr) const;
  // Starts a run that adds trees to a model; with no `model`, to the active one.
  StatusOr<v1::TrainingRun> StartExtension(const std::string& model = "", int trees = 0) const;
  StatusOr<std::vector<v1::TrainingRun>> ListRuns() const;
  StatusOr<v1::TrainingRun> GetRun(const std::string& run) const;
  StatusOr<v1::TrainingRun> CancelRun(const std::string& run) const;

  StatusOr<v1::ClassifyResponse> Classify(std::string content,
                                          const v1::ClassifyOptions& options = {}) const;
  StatusOr<v1::BatchClassifyResponse> BatchClassify(std::vector<std::string> contents,
                                                    const v1::ClassifyOptions& options = {}) const;
  StatusOr<v1::DetectResponse> Detect(std::string content,
                                      const v1::DetectOptions& options = {}) const;
  StatusOr<v1::BatchDetectResponse> BatchDetect(std::vector<std::string> contents,
                                                const v1::DetectOptions& options = {}) const;

  StatusOr<v1::SearchResponse> Search(v1::Query query, const v1::SearchOptions& options = {}) const;
  StatusOr<v1::BatchSearchResponse> BatchSearch(std::vector<v1::Query> queries,
                                                const v1::SearchOptions& options = {}) const;
  StatusOr<v1::BatchComputeVectorsResponse> ComputeVectors(std::vector<v1::Query> queries,
                                                           const std::string& feature = "") const;
  StatusOr<std::vector<v1::DuplicateGroup>> FindDuplicates(
      const v1::Filter& filter = {},
      const std::function<void(int checked, int total)>& progress = nullptr,
      v1::Relation widest = v1::RELATION_DUPLICATE) const;
  // Keeps two files from being reported as duplicates of each other, until that is undone.
  StatusOr<v1::Dismissal> Dismiss(v1::Dismissal pair) const;
  StatusOr<std::vector<v1::Dismissal>> ListDismissals() const;
  Status DeleteDismissal(v1::Dismissal pair) const;
  StatusOr<v1::LearnCostsResponse> LearnCosts() const;
  // Returns the final counts, with the ids of all damaged images. Fills in the request's
  // `collection`. `on_lost_contact` is as for AwaitRun; the counts then start again.
  StatusOr<v1::ReindexResponse> Reindex(
      const std::function<void(int checked, int total)>& progress = nullptr,
      v1::ReindexRequest request = {},
      const std::function<void()>& on_lost_contact = nullptr) const;

  // `model` is a model's number or whole name. To GetModel and ExportModel, none means the active
  // one.
  StatusOr<std::vector<v1::Model>> ListModels() const;
  StatusOr<v1::Model> GetModel(const std::string& model = "") const;
  StatusOr<v1::Model> ActivateModel(const std::string& model) const;
  StatusOr<v1::Model> RollBackModel() const;
  Status DeleteModel(const std::string& model) const;
  StatusOr<v1::ExportModelResponse> ExportModel(const std::string& model = "") const;
  StatusOr<v1::Model> ImportModel(std::string content) const;

 private:
  class Connection;

  // The whole name of a model or run; with no number, that of the collection.
  std::string NameOf(std::string_view kind, const std::string& number) const;

  std::shared_ptr<const Connection> connection_;
  std::string collection_;  // Its resource name.
};

}  // namespace bocage
