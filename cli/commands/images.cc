#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/matches.h"
#include "cli/text.h"
#include "rpc/limits.h"

namespace bocage::cli {
namespace {

std::string LabelAndBoxes(const v1::Image& image) {
  if (!image.has_annotation()) return image.label();
  return fmt::format("{}{}({})", image.label(), image.label().empty() ? "" : " ",
                     Count(image.annotation().boxes_size(), "box", "boxes"));
}

// Prints JSON as images come, and a table once they all have.
class ImagePrinter {
 public:
  explicit ImagePrinter(Output& output) : output_(output) {
    output.SetCsvLayout({.columns = {{"id"},
                                     {"label"},
                                     {"width"},
                                     {"height"},
                                     {"file_size"},
                                     {"format"},
                                     {"jpeg_quality"},
                                     {"colour"}},
                         .has_metadata = true});
  }

  void operator()(const v1::Image& image) {
    if (output_.json()) {
      output_.PrintJson(AsJson(image));
    } else {
      table_.rows.push_back({image.id(), LabelAndBoxes(image), FormatSize(image),
                             FormatFileSize(image), FormatEncoding(image), FormatMetadata(image)});
    }
  }

  Status Finish(Status status) {
    output_.PrintTable(table_);
    return status;
  }

 private:
  Output& output_;
  Table table_{
      .columns = {{"id"}, {"label"}, {"size", true}, {"file", true}, {"format"}, {"metadata"}}};
};

// Calls `take` with the stored images that were named, a batch at a time, and reports the others.
template <typename Take>
Status ForStored(const Client& client, const std::vector<std::string>& names, Output& output,
                 Take take) {
  std::vector<v1::Image> images;
  for (const std::string& name : names) {
    const StatusOr<v1::Image> image = FindStored(client, name);
    if (absl::IsNotFound(image.status())) {
      output.Fail(image.status());
      continue;
    }
    ASSIGN_OR_RETURN(images.emplace_back(), image);
    if (images.size() == rpc::kMaxBatchItems) RETURN_IF_ERROR(take(std::exchange(images, {})));
  }
  return take(images);
}

}  // namespace

Status ListImages(const ImageOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  ImagePrinter print(output);
  return print.Finish(client.ListImages(options.filter, std::ref(print)));
}

Status ShowImages(const ImageOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  ImagePrinter print(output);
  return print.Finish(
      ForStored(client, options.ids, output, [&](const std::vector<v1::Image>& images) {
        std::ranges::for_each(images, std::ref(print));
        return OkStatus();
      }));
}

Status UpdateImages(const ImageOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  ImagePrinter print(output);
  const auto update = [&](const std::vector<v1::Image>& images) -> Status {
    v1::BatchUpdateImagesRequest request = options.update;
    for (const v1::Image& image : images) request.add_ids(image.id());
    ASSIGN_OR_RETURN(const auto updated, client.UpdateImages(std::move(request)));
    std::ranges::for_each(updated.images(), std::ref(print));
    return OkStatus();
  };
  return print.Finish(ForStored(client, options.ids, output, update));
}

Status DeleteImages(const ImageOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  return ForStored(client, options.ids, output,
                   [&](const std::vector<v1::Image>& images) -> Status {
                     std::vector<std::string> ids(images.size());
                     std::ranges::transform(images, ids.begin(), &v1::Image::id);
                     RETURN_IF_ERROR(client.DeleteImages(ids));
                     for (const std::string& id : ids) {
                       output.Print({{"deleted", id}}, "Deleted " + id);
                     }
                     return OkStatus();
                   });
}

}  // namespace bocage::cli
