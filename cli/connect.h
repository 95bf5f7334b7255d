#pragma once

#include <string>
#include <utility>

#include "cli/secrets.h"
#include "client/client.h"
#include "store/database.h"

namespace bocage::cli {

using store::Access;

// The options that commands share.
struct Common {
  // What to call a model in results: its file, if it came from one.
  std::string NameOf(const std::string& model) const;

  std::string database = "bocage.db";
  std::string server;
  std::string model_file;  // An exported model, in place of either.
  std::string collection = "default";
  int threads = 1;
  ClientSecrets secrets;
};

// Without --server, the client also keeps the in-process coordinator and worker alive. A collection
// other than the default must exist, unless `access` creates.
StatusOr<Client> Connect(const Common& common, Access access, bool with_worker = false);

// Connects with `access`, and stores and activates an exported model.
StatusOr<std::pair<Client, v1::Model>> ConnectAndImport(const Common& common, Access access,
                                                        const std::string& file);

}  // namespace bocage::cli
