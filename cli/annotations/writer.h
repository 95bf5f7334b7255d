// Writes detections as annotations, for a labelling tool or the next training. No file is replaced.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "bocage/v1/recognition.pb.h"
#include "cli/input/image_file.h"
#include "cli/output.h"
#include "core/base/status.h"

namespace bocage::cli {

enum class AnnotationFormat : uint8_t { kCoco, kVoc, kYolo };

class AnnotationWriter {
 public:
  // `labels` are the model's. Fails if the folder's files rule out writing those of `images`.
  static StatusOr<std::unique_ptr<AnnotationWriter>> Open(AnnotationFormat format,
                                                          const std::filesystem::path& folder,
                                                          std::span<const std::string> labels,
                                                          std::span<const ImageFile> images,
                                                          Output& output);
  virtual ~AnnotationWriter() = default;

  // The objects' labels must be among the model's.
  virtual Status Write(const ImageFile& image, const v1::Detections& scene) = 0;
  // Says what was written.
  virtual Status Finish() = 0;
};

}  // namespace bocage::cli
