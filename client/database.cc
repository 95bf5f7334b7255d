#include "bocage/v1/database.grpc.pb.h"
#include "client/connection.h"

namespace bocage {

using Databases = v1::DatabaseService::Stub;

Status Client::BackUpDatabase(const std::function<Status(std::string_view)>& take) const {
  return connection_->Stream(
      &Databases::BackUpDatabase, v1::BackUpDatabaseRequest(),
      [&](const v1::BackUpDatabaseResponse& response) { return take(response.content()); });
}

Status Client::CheckDatabase(
    const std::function<void(const v1::CheckDatabaseResponse&)>& hear) const {
  return connection_->Stream(&Databases::CheckDatabase, v1::CheckDatabaseRequest(),
                             [&](const v1::CheckDatabaseResponse& response) {
                               hear(response);
                               return OkStatus();
                             });
}

}  // namespace bocage
