// Reads lists and annotations for Python. client/python/bocage/_listing.py is its other half.

#include <absl/strings/escaping.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/commands/python.h"
#include "cli/image_files.h"

namespace bocage::cli {

Status ListImageFiles(const ListImageFilesOptions& options, const Common& /*common*/,
                      Output& output) {
  ASSIGN_OR_RETURN(const Listing listing,
                   options.purpose
                       ? ListScenes(options.path, {*options.purpose, options.boxes}, output)
                       : ListPath(options.path, output));
  if (std::error_code error;
      !listing.has_boxes && std::filesystem::is_directory(options.path, error)) {
    // Python walks it, as it can without this program.
    output.PrintJson({{"folder", true}, {"why_no_boxes", listing.why_no_boxes}});
    return OkStatus();
  }
  for (const ImageFile& file : listing.images) {
    v1::NewImage image;
    image.set_id(file.Id());
    image.set_label(file.label);
    image.set_keep_label(!file.IsListed());
    image.mutable_metadata()->insert(file.metadata.begin(), file.metadata.end());
    if (file.annotation) *image.mutable_annotation() = *file.annotation;
    // A path need not be UTF-8.
    output.PrintJson({{"path", absl::Base64Escape(file.path.string())},
                      {"image", absl::Base64Escape(image.SerializeAsString())}});
  }
  return OkStatus();
}

}  // namespace bocage::cli
