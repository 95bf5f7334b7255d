#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/progress_bar.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

StatusOr<v1::ReindexResponse> FollowReindexing(const Client& client,
                                               const v1::ReindexRequest& request, Output& output) {
  ProgressBar progress(request.unindexed_only() ? "Indexing" : "Reindexing");
  ASSIGN_OR_RETURN(
      v1::ReindexResponse done,
      client.Reindex([&](int checked, int total) { progress.Show(checked, total); }, request,
                     [&] { output.Note("Lost contact with the server; waiting for it."); }));
  for (const std::string& id : done.damaged_ids())
    output.Fail(id + ": its stored picture is damaged; add the image again");
  return done;
}

}  // namespace

Status AwaitIndexing(const Client& client, Output& output) {
  v1::ReindexRequest request;
  request.set_unindexed_only(true);
  return FollowReindexing(client, request, output).status();
}

Status Reindex(const ReindexOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  // A server that is not there to begin with is not waited for.
  if (const Status found = client.GetCollection().status(); absl::IsUnavailable(found))
    return found;
  ASSIGN_OR_RETURN(const v1::ReindexResponse done, FollowReindexing(client, options, output));
  const std::vector damaged(done.damaged_ids().begin(), done.damaged_ids().end());
  output.Print(
      {{"images", done.checked_images()},
       {"reindexed", done.reindexed_images()},
       {"damaged", damaged}},
      fmt::format("Checked {}: {} reindexed, {} damaged.", Count(done.checked_images(), "image"),
                  done.reindexed_images(), damaged.size()));
  return OkStatus();
}

}  // namespace bocage::cli
