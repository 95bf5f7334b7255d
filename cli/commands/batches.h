// Sends image files to the server, a batch at a time.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/image_files.h"
#include "cli/input/label_conflicts.h"
#include "cli/progress_bar.h"
#include "rpc/errors.h"
#include "rpc/limits.h"

namespace bocage::cli {

inline constexpr size_t kFilesPerCall = 256;
// For calls whose answers may have drawings.
inline constexpr size_t kScenesPerCall = 64;
static_assert(kScenesPerCall <= rpc::kMaxDrawnScenes);

// The files of one call, and their bytes.
struct FileBatch {
  std::vector<const ImageFile*> files;
  std::vector<std::string> contents;
};

// Reads files, and passes them to `call` in batches, with a progress bar. `call` returns a message
// with an `error` field for each file. `take` then gets every file, in order, with its message or
// the reason that it has none, which has been reported. A failed call stops the loop.
template <typename Item, typename Call, typename Take>
Status SendInBatches(std::span<const ImageFile> files, const std::string& activity, Output& output,
                     Call call, const Take& take, size_t max_files = kFilesPerCall) {
  constexpr size_t kEnoughBytes = 48'000'000;
  static_assert(rpc::kMaxFileBytes + 1.5 * kEnoughBytes < rpc::kMaxMessageBytes);

  ProgressBar progress(activity);
  for (size_t done = 0; done < files.size();) {
    progress.Show(static_cast<int64_t>(done), std::ssize(files));
    FileBatch batch;
    std::vector<Status> reads;
    for (size_t bytes = 0;
         bytes < kEnoughBytes && reads.size() < max_files && done + reads.size() < files.size();) {
      const ImageFile& file = files[done + reads.size()];
      StatusOr<std::string> content = ReadFile(file.path);
      reads.push_back(content.status());
      if (!content.ok()) continue;
      bytes += content->size();
      batch.files.push_back(&file);
      batch.contents.push_back(*std::move(content));
    }
    const size_t sent = batch.files.size();
    ASSIGN_OR_RETURN(google::protobuf::RepeatedPtrField<Item> items, call(std::move(batch)));
    if (std::cmp_not_equal(items.size(), sent)) {
      return Error(Code::kInternal, "the server gave {} answers for {} images", items.size(), sent);
    }
    auto next = items.begin();
    for (const Status& read : reads) {
      const ImageFile& file = files[done++];
      StatusOr<Item> item = read.ok() ? StatusOr<Item>(std::move(*next++)) : read;
      if (item.ok() && item->has_error()) item = rpc::FromProto(item->error());
      if (!item.ok()) output.Fail(WithContext(file.NameAndOrigin(), item.status()));
      RETURN_IF_ERROR(take(file, item));
    }
  }
  return OkStatus();
}

template <typename Item>
using BatchAnswer = StatusOr<google::protobuf::RepeatedPtrField<Item>>;

using AddedFile = std::function<void(const ImageFile& file, const std::string& id,
                                     const StatusOr<v1::AddImageResult>& result)>;

// Whether the name of an image's folder replaces a label that it has.
enum class FolderLabels : uint8_t { kReplace, kFillIn };

// Stores files, with the label, id and metadata of `options`, and reads only those that have
// changed. Returns a line that sums up.
StatusOr<std::string> AddFiles(const Client& client, const Listing& listing,
                               const AddOptions& options, FolderLabels labels, Output& output,
                               const AddedFile& added);

using ClassifiedFile = std::function<Status(const ImageFile& file, const std::string& model,
                                            const StatusOr<v1::Classification>& answer)>;

// `conflicts`, if given, sees each file.
Status ClassifyFiles(const Client& client, std::span<const ImageFile> files,
                     const v1::ClassifyOptions& options, Output& output,
                     const ClassifiedFile& classified, LabelConflicts* conflicts = nullptr);

// What `evaluate` does with annotated scenes.
Status EvaluateScenes(const Client& client, std::span<const ImageFile> files,
                      const EvaluateOptions& options, const Common& common, Output& output);

using SearchedFile =
    std::function<Status(const ImageFile& file, const StatusOr<v1::SearchResult>& result)>;

Status SearchWithFiles(const Client& client, std::span<const ImageFile> files,
                       const SearchOptions& options, Output& output, const SearchedFile& searched);

}  // namespace bocage::cli
