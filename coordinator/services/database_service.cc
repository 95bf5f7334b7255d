#include "bocage/v1/database.grpc.pb.h"
#include "coordinator/services/services.h"

namespace bocage::coordinator {
namespace {

class DatabaseService final : public v1::DatabaseService::Service {
 public:
  explicit DatabaseService(Front& front) : front_(front) {}

 private:
  Front& front_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeDatabaseService(Front& front) {
  return std::make_unique<DatabaseService>(front);
}

}  // namespace bocage::coordinator
