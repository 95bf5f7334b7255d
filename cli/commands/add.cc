#include "cli/commands/add.h"

#include <map>
#include <nlohmann/json.hpp>

#include "cli/batches.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

using v1::AddImageResult;

std::string_view StatusWord(const StatusOr<AddImageResult>& result) {
  switch (result.ok() ? result->outcome() : AddImageResult::OUTCOME_FAILED) {
    case AddImageResult::OUTCOME_ADDED:
      return "added";
    case AddImageResult::OUTCOME_REPLACED:
      return "replaced";
    case AddImageResult::OUTCOME_UNCHANGED:
      return "unchanged";
    default:
      return "failed";
  }
}

}  // namespace

StatusOr<std::string> AddFiles(const Client& client, std::span<const ImageFile> files,
                               const AddOptions& options, Output& output, const AddedFile& added) {
  const auto id_of = [&](const ImageFile& file) {
    return options.id.empty() ? file.Id() : AsText(options.id);
  };
  const auto call = [&](FileBatch batch) -> BatchAnswer<AddImageResult> {
    std::vector<v1::NewImage> images(batch.files.size());
    for (size_t i = 0; i < images.size(); ++i) {
      images[i].set_id(id_of(*batch.files[i]));
      images[i].set_label(options.label.empty() ? batch.files[i]->Label() : AsText(options.label));
      images[i].set_content(std::move(batch.contents[i]));
    }
    ASSIGN_OR_RETURN(auto response, client.AddImages(std::move(images)));
    return std::move(*response.mutable_results());
  };
  std::map<std::string_view, int> counts;
  RETURN_IF_ERROR(SendInBatches<AddImageResult>(
      files, "Adding", output, call,
      [&](const ImageFile& file, const StatusOr<AddImageResult>& result) {
        ++counts[StatusWord(result)];
        added(file, id_of(file), result);
        return OkStatus();
      }));
  std::string summary = Count(std::ssize(files), "image") + ":";
  for (const std::string_view word : {"added", "replaced", "unchanged", "failed"}) {
    if (counts[word] > 0) summary += fmt::format(" {} {},", counts[word], word);
  }
  summary.back() = '.';
  return summary;
}

Status Add(const AddOptions& options, const Common& common, Output& output) {
  const std::vector<ImageFile> files = FindImages(options.paths, output);
  if (files.empty()) return OkStatus();
  if (!options.id.empty() && files.size() > 1) {
    return Error(Code::kInvalidArgument, "--id names one image, and there are {}", files.size());
  }
  ASSIGN_OR_RETURN(const Session session, Session::Open(common, Session::Use::kCreate));
  const auto print = [&](const ImageFile& file, const std::string& id,
                         const StatusOr<AddImageResult>& result) {
    if (!output.json()) return;
    output.PrintJson({{"image", file.Name()},
                      {"id", id},
                      {"status", StatusWord(result)},
                      {"error", result.ok() ? Json() : Json(MessageOf(result.status()))}});
  };
  ASSIGN_OR_RETURN(const std::string summary,
                   AddFiles(session.client(), files, options, output, print));
  if (!output.json()) output.PrintLine(summary);
  return OkStatus();
}

}  // namespace bocage::cli
