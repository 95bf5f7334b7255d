// The commands that the Python package runs. Help does not list them.
#pragma once

#include <optional>
#include <string>

#include "cli/annotations/scenes.h"
#include "cli/commands/commands.h"

namespace bocage::cli {

// Serves a database on a Unix socket that only this user can reach, until its parent ends or writes
// to its standard input. Prints one line of JSON, with the address or an error.
struct PrivateServerOptions {
  std::string database;  // A temporary one if empty.
  bool read_only = false;
};
Status ServePrivately(const PrivateServerOptions& options, const Common& common, Output& output);

// Prints a line of JSON for each image of a list, or of a data set with boxes.
struct ListImageFilesOptions {
  std::string path;
  std::optional<BoxRules::Purpose> purpose;  // Without one, no boxes are read.
  bool boxes = false;
};
Status ListImageFiles(const ListImageFilesOptions& options, const Common& common, Output& output);

}  // namespace bocage::cli
