#include "cli/annotations/writer.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "cli/annotations/layout.h"
#include "cli/annotations/sources.h"
#include "cli/annotations/yolo_settings.h"
#include "cli/files.h"
#include "cli/html.h"
#include "cli/text.h"
#include "store/files.h"

namespace bocage::cli {
namespace {

using ClassNumbers = std::map<std::string, int>;
using ImagePaths = std::set<std::filesystem::path>;  // Full ones.

// Those of the data set that the folder belongs to. A proposal might win over their own boxes.
ImagePaths AnnotatedAlready(const std::filesystem::path& folder,
                            std::span<const ImageFile> images) {
  const std::filesystem::path root = FoldersOfSet(folder, folder).back();
  const std::string within = FullPath(root) / "";
  const auto is_within = [&](const ImageFile& image) {
    return FullPath(image.path).native().starts_with(within);
  };
  return std::ranges::any_of(images, is_within) ? FindAnnotatedImages(root) : ImagePaths();
}

class CocoWriter final : public AnnotationWriter {
 public:
  CocoWriter(std::filesystem::path file, std::span<const std::string> labels, ImagePaths annotated,
             Output& output)
      : file_(std::move(file)), annotated_(std::move(annotated)), output_(output) {
    for (const std::string& label : labels) {
      const int id = static_cast<int>(ids_.size()) + 1;
      ids_[label] = id;
      categories_.push_back({{"id", id}, {"name", label}});
    }
  }

  Status Write(const ImageFile& image, const v1::Detections& scene) override {
    if (annotated_.contains(FullPath(image.path))) {
      ++kept_;
      return OkStatus();
    }
    const size_t id = images_.size() + 1;
    images_.push_back(
        {{"id", id},
         {"file_name",
          AsText(FullPath(image.path).lexically_relative(FullPath(file_).parent_path()))},
         {"width", scene.width()},
         {"height", scene.height()}});
    for (const v1::DetectedObject& object : scene.objects()) {
      const v1::Region& box = object.box();
      annotations_.push_back({{"id", annotations_.size() + 1},
                              {"image_id", id},
                              {"category_id", ids_.at(object.label())},
                              {"bbox", {box.x(), box.y(), box.width(), box.height()}},
                              {"area", int64_t{box.width()} * box.height()},
                              {"iscrowd", 0},
                              {"score", object.confidence()}});
    }
    return OkStatus();
  }

  Status Finish() override {
    if (kept_ > 0)
      output_.Note(fmt::format("Left out {} that had an annotation.", Count(kept_, "image")));
    if (images_.empty()) return OkStatus();
    const Json all = {{"info", {{"description", "Proposed by Bocage"}}},
                      {"images", images_},
                      {"annotations", annotations_},
                      {"categories", categories_}};
    RETURN_IF_ERROR(WriteNewFile(file_, all.dump(1) + "\n"));
    output_.Note(fmt::format("The annotations are in {}.", AsText(file_)));
    return OkStatus();
  }

 private:
  std::filesystem::path file_;
  ImagePaths annotated_;
  int kept_ = 0;
  Output& output_;
  ClassNumbers ids_;
  Json images_ = Json::array();
  Json annotations_ = Json::array();
  Json categories_ = Json::array();
};

std::filesystem::path AnnotationPath(const std::filesystem::path& folder, const ImageFile& image,
                                     const char* extension) {
  return (folder / image.relative).replace_extension(extension);
}

// A file for each image, in folders that mirror theirs.
class FilePerImageWriter final : public AnnotationWriter {
 public:
  using Format = std::function<std::string(const ImageFile&, const v1::Detections&)>;

  FilePerImageWriter(std::filesystem::path folder, const char* extension, Format format,
                     ImagePaths annotated, Output& output)
      : folder_(std::move(folder)),
        extension_(extension),
        format_(std::move(format)),
        annotated_(std::move(annotated)),
        output_(output) {}

  Status Write(const ImageFile& image, const v1::Detections& scene) override {
    const std::filesystem::path path = AnnotationPath(folder_, image, extension_);
    if (const auto [first, is_new] = owners_.try_emplace(path, image.Name()); !is_new) {
      output_.Fail(fmt::format("{}: its annotation is not written, as {} is that of {}",
                               image.Name(), AsText(path), first->second));
      return OkStatus();
    }
    const Status written = annotated_.contains(FullPath(image.path))
                               ? absl::AlreadyExistsError("")
                               : WriteNewFile(path, format_(image, scene));
    kept_ += int{absl::IsAlreadyExists(written)};
    return absl::IsAlreadyExists(written) ? OkStatus() : written;
  }

  Status Finish() override {
    output_.Note(fmt::format("Wrote {} in {}{}.", Count(std::ssize(owners_) - kept_, "annotation"),
                             AsText(folder_),
                             kept_ == 0 ? "" : fmt::format(", and kept {} that it had", kept_)));
    return OkStatus();
  }

 private:
  std::filesystem::path folder_;
  const char* extension_;
  Format format_;
  ImagePaths annotated_;
  Output& output_;
  std::map<std::filesystem::path, std::string> owners_;
  int kept_ = 0;
};

std::string AsVoc(const ImageFile& image, const v1::Detections& scene) {
  std::string xml =
      fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<annotation>
  <filename>{}</filename>
  <size><width>{}</width><height>{}</height><depth>3</depth></size>
)",
                  Escaped(image.path.filename().string()), scene.width(), scene.height());
  for (const v1::DetectedObject& object : scene.objects()) {
    const v1::Region& box = object.box();
    xml += fmt::format(R"(  <object>
    <name>{}</name>
    <pose>Unspecified</pose>
    <truncated>0</truncated>
    <difficult>0</difficult>
    <bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></bndbox>
  </object>
)",
                       Escaped(object.label()), box.x(), box.y(), box.x() + box.width(),
                       box.y() + box.height());
  }
  return xml + "</annotation>\n";
}

std::string AsYolo(const ClassNumbers& numbers, const v1::Detections& scene) {
  const double width = scene.width();
  const double height = scene.height();
  std::string lines;
  for (const v1::DetectedObject& object : scene.objects()) {
    const v1::Region& box = object.box();
    lines +=
        fmt::format("{} {:.6f} {:.6f} {:.6f} {:.6f}\n", numbers.at(object.label()),
                    (box.x() + box.width() / 2.0) / width, (box.y() + box.height() / 2.0) / height,
                    box.width() / width, box.height() / height);
  }
  return lines;
}

StatusOr<ClassNumbers> NumbersIn(const YoloSettings& settings,
                                 std::span<const std::string> labels) {
  ClassNumbers numbers;
  for (const auto& [number, name] : settings.names) numbers.emplace(name, number);
  for (const std::string& label : labels) {
    if (numbers.contains(label)) continue;
    return Error(Code::kFailedPrecondition,
                 "{} lacks the class '{}'; add it, or give --out another folder",
                 AsText(settings.file), label);
  }
  return numbers;
}

// Those of the data set that the folder belongs to; else it gets a classes.txt.
StatusOr<ClassNumbers> NumberYoloClasses(const std::filesystem::path& folder,
                                         std::span<const std::string> labels,
                                         std::span<const ImageFile> images) {
  for (const std::filesystem::path& above : FoldersOfSet(folder, folder)) {
    ASSIGN_OR_RETURN(const std::optional<YoloSettings> settings, FindYoloSettings(above));
    if (settings) return NumbersIn(*settings, labels);
  }
  for (const ImageFile& image : images) {
    if (const auto path = AnnotationPath(folder, image, ".txt"); store::Exists(path)) {
      return Error(Code::kFailedPrecondition,
                   "{} exists, but no classes.txt says what its numbers mean; add one, or give "
                   "--out another folder",
                   AsText(path));
    }
  }
  ClassNumbers numbers;
  for (const std::string& label : labels) {
    if (label.find_first_of("\r\n") != std::string::npos ||
        absl::StripAsciiWhitespace(label) != label) {
      return Error(Code::kFailedPrecondition,
                   "a line of classes.txt cannot hold the label '{}'; give --format coco", label);
    }
    numbers.emplace(label, numbers.size());
  }
  RETURN_IF_ERROR(
      WriteNewFile(folder / "classes.txt", fmt::format("{}\n", fmt::join(labels, "\n"))));
  return numbers;
}

}  // namespace

StatusOr<std::unique_ptr<AnnotationWriter>> AnnotationWriter::Open(
    AnnotationFormat format, const std::filesystem::path& folder,
    std::span<const std::string> labels, std::span<const ImageFile> images, Output& output) {
  RETURN_IF_ERROR(store::CreateFolders(folder));
  const ImagePaths annotated = AnnotatedAlready(folder, images);
  if (format == AnnotationFormat::kVoc)
    return std::make_unique<FilePerImageWriter>(folder, ".xml", AsVoc, annotated, output);
  if (format == AnnotationFormat::kYolo) {
    ASSIGN_OR_RETURN(ClassNumbers numbers, NumberYoloClasses(folder, labels, images));
    const auto as_yolo = [numbers](const ImageFile&, const v1::Detections& scene) {
      return AsYolo(numbers, scene);
    };
    return std::make_unique<FilePerImageWriter>(folder, ".txt", as_yolo, annotated, output);
  }
  const std::filesystem::path file = folder / "annotations.json";
  if (store::Exists(file))
    return Error(Code::kAlreadyExists, "{} exists; give --out another folder", AsText(file));
  return std::make_unique<CocoWriter>(file, labels, annotated, output);
}

}  // namespace bocage::cli
