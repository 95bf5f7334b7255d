#include "cli/connect.h"

#include <memory>
#include <vector>

#include "cli/files.h"
#include "cli/spelling.h"
#include "cli/text.h"
#include "coordinator/coordinator.h"
#include "worker/worker.h"

namespace bocage::cli {
namespace {

// They are destroyed in reverse order.
struct InProcessServer {
  std::unique_ptr<coordinator::Coordinator> coordinator;
  std::unique_ptr<worker::Worker> worker;
  std::shared_ptr<grpc::Channel> channel;
};

StatusOr<Client> Open(const Common& common, Access access, bool with_worker) {
  if (!common.server.empty()) {
    ASSIGN_OR_RETURN(const rpc::Credentials credentials, common.secrets.Read(common.server));
    return Client(common.server, common.collection, credentials);
  }
  const auto server = std::make_shared<InProcessServer>();
  ASSIGN_OR_RETURN(server->coordinator,
                   coordinator::Coordinator::Start(
                       {.database = common.database, .access = access, .threads = common.threads}));
  server->channel = server->coordinator->ConnectInProcess();
  if (with_worker) {
    server->worker = std::make_unique<worker::Worker>(server->channel,
                                                      worker::Options{.threads = common.threads});
  }
  // This pointer to the channel owns the whole server.
  return Client(std::shared_ptr<grpc::Channel>(server, server->channel.get()), common.collection);
}

// The API takes any name for that of an empty collection, so a mistyped one would find nothing.
Status CheckCollectionExists(const Client& client, const std::string& name) {
  const Status found = client.GetCollection().status();
  // `check` and `reindex` must get past damaged counts.
  if (!absl::IsNotFound(found)) return absl::IsDataLoss(found) ? OkStatus() : found;
  ASSIGN_OR_RETURN(const std::vector<v1::Collection> collections, client.ListCollections());
  std::vector<std::string> names;
  names.reserve(collections.size());
  for (const v1::Collection& each : collections) names.push_back(LastSegment(each.name()));
  const std::optional<std::string> meant = ClosestWord(name, names);
  return Error(reason::kCollectionNotFound, "there is no collection '{}'{}", name,
               meant ? fmt::format(" (did you mean '{}'?)", *meant) : "");
}

}  // namespace

std::string Common::NameOf(const std::string& model) const {
  return model_file.empty() ? model : AsText(model_file);
}

StatusOr<Client> Connect(const Common& common, Access access, bool with_worker) {
  if (!common.model_file.empty()) {
    ASSIGN_OR_RETURN(const auto imported,
                     ConnectAndImport(common, Access::kInMemory, common.model_file));
    return imported.first;
  }
  ASSIGN_OR_RETURN(Client client, Open(common, access, with_worker));
  if (access != Access::kCreate && common.collection != Common().collection)
    RETURN_IF_ERROR(CheckCollectionExists(client, common.collection));
  return client;
}

StatusOr<std::pair<Client, v1::Model>> ConnectAndImport(const Common& common, Access access,
                                                        const std::string& file) {
  StatusOr<std::string> content = ReadFile(file);
  if (!content.ok()) return WithContext(AsText(file), content.status());
  ASSIGN_OR_RETURN(const Client client, Open(common, access, /*with_worker=*/false));
  const StatusOr<v1::Model> model = client.ImportModel(*std::move(content));
  if (absl::IsInvalidArgument(model.status())) return WithContext(AsText(file), model.status());
  RETURN_IF_ERROR(model.status());
  return std::pair(client, *model);
}

}  // namespace bocage::cli
