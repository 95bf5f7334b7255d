#include "cli/commands/examples.h"

#include <set>

#include "cli/commands/add.h"
#include "cli/stored_files.h"
#include "rpc/names.h"

namespace bocage::cli {

StatusOr<Examples> Examples::Find(const std::string& path, Output& output, int label_depth,
                                  const std::optional<Examples>& backgrounds) {
  std::set<std::string> taken;
  if (backgrounds) {
    for (const ImageFile& file : backgrounds->listing_.images) taken.insert(file.Id());
  }
  Examples examples;
  examples.path_ = path;
  ASSIGN_OR_RETURN(examples.listing_,
                   FindLabelledImages(path, label_depth, output, /*provisional=*/false, taken));
  return examples;
}

StatusOr<Examples> Examples::FindBackgrounds(const std::string& path, Output& output) {
  Examples backgrounds;
  backgrounds.path_ = path;
  backgrounds.are_backgrounds_ = true;
  ASSIGN_OR_RETURN(backgrounds.listing_, ListPath(path, output));
  for (ImageFile& file : backgrounds.listing_.images) {
    file.label.clear();
    file.metadata[rpc::kUseKey] = rpc::kBackgroundUse;
  }
  return backgrounds;
}

StatusOr<std::vector<std::string>> Examples::Store(const Client& client, bool prune,
                                                   Output& output) const {
  std::vector<std::string> ids;
  ASSIGN_OR_RETURN(const std::string summary,
                   AddFiles(client, listing_, {}, FolderLabels::kReplace, output,
                            [&](const ImageFile&, const std::string& id, const auto& result) {
                              if (result.ok()) ids.push_back(id);
                            }));
  if (ids.empty()) {
    return Error(Code::kInvalidArgument, "none of the {} could be read",
                 are_backgrounds_ ? "backgrounds" : "images");
  }
  if (!output.json()) output.PrintLine((are_backgrounds_ ? "Backgrounds, " : "") + summary);
  RETURN_IF_ERROR(HandleGoneFiles(client, {path_}, prune, output));
  return ids;
}

}  // namespace bocage::cli
