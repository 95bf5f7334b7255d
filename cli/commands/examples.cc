#include "cli/commands/examples.h"

#include "cli/commands/add.h"
#include "cli/stored_files.h"

namespace bocage::cli {

StatusOr<Examples> Examples::Find(const std::string& path, Output& output, int label_depth) {
  Examples examples;
  examples.path_ = path;
  ASSIGN_OR_RETURN(examples.listing_, FindLabelledImages(path, label_depth, output));
  return examples;
}

StatusOr<std::vector<std::string>> Examples::Store(const Client& client, bool prune,
                                                   Output& output) const {
  std::vector<std::string> ids;
  ASSIGN_OR_RETURN(const std::string summary,
                   AddFiles(client, listing_, {}, FolderLabels::kReplace, output,
                            [&](const ImageFile&, const std::string& id, const auto& result) {
                              if (result.ok()) ids.push_back(id);
                            }));
  if (ids.empty()) return Error(Code::kInvalidArgument, "none of the images could be read");
  if (!output.json()) output.PrintLine(summary);
  RETURN_IF_ERROR(HandleGoneFiles(client, {path_}, prune, output));
  return ids;
}

}  // namespace bocage::cli
