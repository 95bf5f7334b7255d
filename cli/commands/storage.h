// The commands that work on whole collections and databases.
#pragma once

#include <string>

#include "cli/commands/commands.h"

namespace bocage::cli {

struct CollectionOptions {
  std::string name;  // If empty, that of --collection.
  bool yes = false;
};
Status ListCollections(const NoOptions& options, const Common& common, Output& output);
Status ShowCollection(const CollectionOptions& options, const Common& common, Output& output);
Status DeleteCollection(const CollectionOptions& options, const Common& common, Output& output);

struct BackupOptions {
  std::string path;
  bool overwrite = false;
  int keep = 0;  // Zero keeps all.
};
Status BackUp(const BackupOptions& options, const Common& common, Output& output);
Status Restore(const BackupOptions& options, const Common& common, Output& output);

Status CheckDatabase(const NoOptions& options, const Common& common, Output& output);

}  // namespace bocage::cli
