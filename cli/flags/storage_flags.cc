#include "cli/flags/parser.h"

namespace bocage::cli {

void DefineStorageCommands(Parser& /*parser*/) {}

}  // namespace bocage::cli
