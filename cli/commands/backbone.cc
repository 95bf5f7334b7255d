#include <nlohmann/json.hpp>
#include <utility>

#include "cli/backbone_folder.h"
#include "cli/commands/commands.h"

namespace bocage::cli {

Status SetBackbone(const BackboneOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(auto request, ReadBackbone(options.folder, common));
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kCreate));
  ASSIGN_OR_RETURN(const v1::Backbone backbone,
                   client.SetBackbone(std::move(request).value_or(v1::SetBackboneRequest())));
  RETURN_IF_ERROR(AwaitIndexing(client, output));
  output.Print({{"backbone", AsJson(backbone)}},
               fmt::format("The backbone is {}. Searches use it, and `bocage train` makes a model "
                           "with it.",
                           Describe(backbone)));
  return OkStatus();
}

Status ShowBackbone(const BackboneOptions& /*options*/, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  ASSIGN_OR_RETURN(const v1::Collection collection, client.GetCollection());
  output.Print({{"backbone", AsJson(collection.backbone())}},
               collection.has_backbone() ? Describe(collection.backbone())
                                         : "The collection has no backbone.");
  return OkStatus();
}

Status RemoveBackbone(const BackboneOptions& /*options*/, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  RETURN_IF_ERROR(client.DeleteBackbone());
  output.Print({{"backbone", Json()}},
               "Removed the backbone. The models that were trained with it still use it.");
  return OkStatus();
}

}  // namespace bocage::cli
