#include "bocage/v1/database.grpc.pb.h"
#include "coordinator/check.h"
#include "coordinator/services/services.h"
#include "store/backup.h"

namespace bocage::coordinator {
namespace {

class DatabaseService final : public v1::DatabaseService::Service {
 public:
  explicit DatabaseService(Front& front) : front_(front) {}

  grpc::Status BackUpDatabase(grpc::ServerContext* context,
                              const v1::BackUpDatabaseRequest* request,
                              grpc::ServerWriter<v1::BackUpDatabaseResponse>* writer) override {
    return front_.Serve(context, kQuery, *request, [&](const Grounds& grounds) {
      return store::WriteBackup(grounds.database.Snapshot(), [&](std::string_view bytes) {
        v1::BackUpDatabaseResponse response;
        response.set_content(std::string(bytes));
        return writer->Write(response) ? OkStatus() : CancelledError();
      });
    });
  }

  grpc::Status CheckDatabase(grpc::ServerContext* context, const v1::CheckDatabaseRequest* request,
                             grpc::ServerWriter<v1::CheckDatabaseResponse>* writer) override {
    return front_.Serve(context, kQuery, *request, [&](const Grounds& grounds) {
      return coordinator::CheckDatabase(grounds.database, [&](const auto& response) {
        return writer->Write(response) ? OkStatus() : CancelledError();
      });
    });
  }

 private:
  Front& front_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeDatabaseService(Front& front) {
  return std::make_unique<DatabaseService>(front);
}

}  // namespace bocage::coordinator
