
#include <map>
#include <nlohmann/json.hpp>

#include "cli/backbone_folder.h"
#include "cli/commands/batches.h"
#include "cli/stored_files.h"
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

class Adder {
 public:
  Adder(const Client& client, const AddOptions& options, FolderLabels labels, AddedFile added)
      : client_(client), options_(options), labels_(labels), added_(std::move(added)) {}

  Status Add(std::span<const ImageFile> files, Output& output) {
    for (size_t first = 0; first < files.size(); first += rpc::kMaxBatchItems) {
      RETURN_IF_ERROR(SendStamps(
          files.subspan(first, std::min<size_t>(rpc::kMaxBatchItems, files.size() - first))));
    }
    Status sent = SendInBatches<AddImageResult>(
        needed_, "Adding", output, [this](FileBatch batch) { return Send(std::move(batch)); },
        [this](const ImageFile& file, const StatusOr<AddImageResult>& result) {
          added_(file, IdOf(file), result);
          return OkStatus();
        });
    conflicts_.Report(output);
    // A new backbone leaves the stored images unindexed too.
    if (!sent.ok() || (unindexed_ == 0 && options_.backbone.empty())) return sent;
    if (!options_.detach) return AwaitIndexing(client_, output);
    output.Note("Some images may not be searchable until `bocage reindex --unindexed` returns.");
    return OkStatus();
  }

 private:
  std::string IdOf(const ImageFile& file) const {
    return options_.id.empty() ? file.Id() : AsText(options_.id);
  }

  v1::NewImage Describe(const ImageFile& file) const {
    v1::NewImage image;
    image.set_id(IdOf(file));
    image.set_label(options_.label.empty() ? file.label : AsText(options_.label));
    image.set_keep_label(options_.label.empty() && labels_ == FolderLabels::kFillIn &&
                         !file.IsListed());
    image.set_clear_label(file.clears_label);
    if (file.annotation) *image.mutable_annotation() = *file.annotation;
    *image.mutable_metadata() = options_.metadata;
    image.mutable_metadata()->insert(file.metadata.begin(), file.metadata.end());
    return image;
  }

  // Sends only each file's stamp, and collects the files that the server says are new or changed.
  Status SendStamps(std::span<const ImageFile> files) {
    std::vector<std::string> stamps;
    std::vector<v1::NewImage> images;
    for (const ImageFile& file : files) {
      if (stamps.emplace_back(FileStamp(file.path)).empty()) continue;
      images.push_back(Describe(file));
      images.back().set_stamp(stamps.back());
    }
    ASSIGN_OR_RETURN(const auto response,
                     client_.AddImages(std::move(images), /*index_later=*/true));
    unindexed_ += response.unindexed_images();
    int next = 0;
    for (size_t i = 0; i < files.size(); ++i) {
      const AddImageResult result =
          stamps[i].empty() ? AddImageResult() : response.results().at(next++);
      if (result.outcome() == AddImageResult::OUTCOME_UNCHANGED ||
          result.outcome() == AddImageResult::OUTCOME_REPLACED) {
        added_(files[i], IdOf(files[i]), result);
      } else {
        needed_.push_back(files[i]);
        stamps_of_needed_.push_back(stamps[i]);
      }
    }
    return OkStatus();
  }

  BatchAnswer<AddImageResult> Send(FileBatch batch) {
    std::vector<v1::NewImage> images(batch.files.size());
    for (size_t i = 0; i < images.size(); ++i) {
      images[i] = Describe(*batch.files[i]);
      // `train` needs no such check: the server finds conflicts by comparing pixels.
      if (labels_ == FolderLabels::kFillIn && options_.label.empty()) {
        conflicts_.See(*batch.files[i], batch.contents[i]);
      }
      // A stamp with no content means "is this unchanged?", so an empty file gets none.
      if (!batch.contents[i].empty())
        images[i].set_stamp(stamps_of_needed_[batch.files[i] - needed_.data()]);
      images[i].set_content(std::move(batch.contents[i]));
    }
    // A few images should not wait behind whatever else the collection has to index.
    constexpr size_t kManyFiles = 64;
    const bool index_later = options_.detach || needed_.size() >= kManyFiles;
    ASSIGN_OR_RETURN(auto response, client_.AddImages(std::move(images), index_later));
    unindexed_ += response.unindexed_images();
    return std::move(*response.mutable_results());
  }

  const Client& client_;
  const AddOptions& options_;
  FolderLabels labels_;
  AddedFile added_;
  LabelConflicts conflicts_;
  int unindexed_ = 0;
  std::vector<ImageFile> needed_;
  std::vector<std::string> stamps_of_needed_;  // Taken before the files are read.
};

}  // namespace

StatusOr<std::string> AddFiles(const Client& client, const Listing& listing,
                               const AddOptions& options, FolderLabels labels, Output& output,
                               const AddedFile& added) {
  std::map<std::string_view, int> counts;
  const auto count = [&](const ImageFile& file, const std::string& id,
                         const StatusOr<AddImageResult>& result) {
    ++counts[StatusWord(result)];
    if (result.ok() && result->blank()) {
      output.Note(fmt::format("{}: the picture is blank, so nothing can be learned or found by it",
                              file.NameAndOrigin()));
    }
    added(file, id, result);
  };
  RETURN_IF_ERROR(Adder(client, options, labels, count).Add(listing.images, output));
  counts["skipped"] = listing.skipped;
  counts["failed"] += listing.failed;
  std::string summary =
      Count(std::ssize(listing.images) + listing.skipped + listing.failed, "file") + ":";
  for (const std::string_view word : {"added", "replaced", "unchanged", "skipped", "failed"}) {
    if (counts[word] > 0) summary += fmt::format(" {} {},", counts[word], word);
  }
  summary.back() = '.';
  return summary;
}

Status Add(const AddOptions& options, const Common& common, Output& output) {
  output.SetCsvLayout({.columns = {{"image"}, {"id"}, {"status"}, {"blank"}, {"error"}}});
  const Listing listing = FindImagesToAdd(options.paths, /*wants_labels=*/options.label.empty(),
                                          options.label_depth, output, options.boxes);
  const std::vector<ImageFile>& files = listing.images;
  if (files.empty()) return OkStatus();
  if (!options.id.empty() && files.size() > 1) {
    return Error(Code::kInvalidArgument, "--id names one image, and there are {}", files.size());
  }
  ASSIGN_OR_RETURN(auto backbone, ReadBackbone(options.backbone, common));
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kCreate));
  RETURN_IF_ERROR(SendBackbone(client, std::move(backbone), common, output));
  const auto print = [&](const ImageFile& file, const std::string& id,
                         const StatusOr<AddImageResult>& result) {
    if (!output.json()) return;
    output.PrintJson(WithError({{"image", file.Name()},
                                {"id", id},
                                {"status", StatusWord(result)},
                                {"blank", result.ok() && result->blank()}},
                               result.status()));
  };
  ASSIGN_OR_RETURN(const std::string summary,
                   AddFiles(client, listing, options, FolderLabels::kFillIn, output, print));
  if (!output.json()) output.PrintLine(summary);
  return HandleGoneFiles(client, options.paths, options.prune, output);
}

}  // namespace bocage::cli
