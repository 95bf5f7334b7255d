#include "cli/annotations/scenes.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "cli/annotations/placement.h"
#include "cli/annotations/sources.h"
#include "cli/annotations/subsets.h"
#include "cli/files.h"
#include "cli/image_files.h"
#include "cli/input/folder_labels.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

using Purpose = BoxRules::Purpose;

std::string FirstFew(std::vector<std::string> names) {
  constexpr size_t kMaxNamed = 5;
  if (names.size() > kMaxNamed) {
    names[kMaxNamed] = fmt::format("and {} more", names.size() - kMaxNamed);
    names.resize(kMaxNamed + 1);
  }
  return fmt::format("{}", fmt::join(names, "; "));
}

class SceneLister {
 public:
  SceneLister(AnnotatedSet set, const BoxRules& rules, Output& output)
      : set_(std::move(set)), rules_(rules), output_(output), scenes_(images().size()) {
    const ImageIndex index(set_.root, images());
    all_subsets_ = FindSubsets(set_, index);
    for (const std::set<Subset>& all : all_subsets_) subsets_.push_back(*all.rbegin());
    AssignScenes(index);
    for (size_t i = 0; i < scenes_.size(); ++i) {
      Folder& folder = folders_[FolderLabel(images()[i], 1)];
      ++folder.images;
      if (scenes_[i] == nullptr) continue;
      ++folder.scenes;
      folder.has_images_folder |= std::ranges::any_of(images()[i].relative, IsImagesName);
      for (const WrittenBox& box : scenes_[i]->boxes) folder.labels.insert(box.label);
    }
  }

  // Class folders may hold annotations too, as ImageNet's do. They are scenes if their boxes say
  // what the folders cannot.
  bool LooksLikeClasses() const {
    if (rules_.insists) return false;
    if (FindSplit(images()))
      return rules_.purpose == Purpose::kTraining && HasBoxesOnlyForTesting();
    const size_t classes = folders_.size() - folders_.count("");
    for (const auto& [name, folder] : folders_) {
      if (folder.has_images_folder || IsImagesName(name)) return false;
      if (2 * folder.scenes < folder.images || (name.empty() && folder.scenes == 1)) continue;
      const bool names_another = folder.labels.size() == 1 && *folder.labels.begin() != name &&
                                 folders_.contains(*folder.labels.begin());
      if (classes < 2 || folder.labels.size() > 1 || names_another) return false;
    }
    return classes > 0;
  }

  // For a folder that looks like classes.
  std::string WhyAnnotationsAreUnused(const std::string& path) const {
    if (std::ranges::count(scenes_, nullptr) < std::ssize(scenes_)) {
      return fmt::format(
          "The folders of {} count as classes; give --boxes to use its annotations instead.",
          AsText(path));
    }
    return fmt::format("None of the annotations in {} can be used: {}", AsText(path),
                       set_.written.faults.front().message);
  }

  Listing Run() && {
    ChooseSubset();
    ReportFaults();
    const std::set<std::string> classes = FindCutOutFolders();
    std::vector<ImageFile> kept;
    std::vector<std::string> unannotated;
    for (size_t i = 0; i < scenes_.size(); ++i) {
      ImageFile image = images()[i];
      image.subset = subsets_[i];
      if (scenes_[i] == nullptr && set_.is_one_file) continue;
      if (IsWanted(subsets_[i])) {
        if (scenes_[i] != nullptr) Annotate(*scenes_[i], image);
        if (classes.contains(FolderLabel(image, 1))) image.label = FolderLabel(image, 1);
        if (!image.annotation && image.label.empty()) unannotated.push_back(image.Name());
      }
      if (rules_.purpose == Purpose::kAuditing) {
        // An image that is in two sets is listed twice, so that it is found as a leak.
        for (const Subset subset : all_subsets_[i]) kept.emplace_back(image).subset = subset;
      } else if (image.annotation || !image.label.empty() || KeepsAllImages()) {
        kept.push_back(std::move(image));
      }
    }
    Report(kept, std::move(unannotated));
    set_.listing.images = std::move(kept);
    set_.listing.has_boxes = true;
    return std::move(set_.listing);
  }

 private:
  // One of those at the top, or with no name the top itself.
  struct Folder {
    int images = 0;
    int scenes = 0;
    bool has_images_folder = false;  // With scenes in it.
    std::set<std::string> labels;
  };

  const std::vector<ImageFile>& images() const { return set_.listing.images; }

  // As when objects are learned from cut-outs, and tested in scenes.
  bool HasBoxesOnlyForTesting() const {
    for (size_t i = 0; i < scenes_.size(); ++i) {
      if (scenes_[i] != nullptr &&
          (subsets_[i] == Subset::kNone || subsets_[i] == Subset::kTraining))
        return false;
    }
    return std::ranges::count(subsets_, Subset::kTraining) > 0;
  }

  // Within a format, an image goes to the scene that names its folders best. Another may be of a
  // deleted image that had the same name.
  void AssignScenes(const ImageIndex& index) {
    std::map<std::filesystem::path, size_t> formats;  // By extension, in order of precedence.
    std::multimap<std::pair<size_t, int>, std::pair<const WrittenScene*, size_t>> claims;
    for (const WrittenScene& scene : set_.written.scenes) {
      const size_t format = formats.emplace(scene.file.extension(), formats.size()).first->second;
      if (const auto match = index.Find(scene); match.ok()) {
        claims.insert({{format, -match->agreeing_folders}, {&scene, match->image}});
      } else {
        set_.written.Fault(scene.file, scene.origin, MessageOf(match.status()));
      }
    }
    for (const auto& [rank, claim] : claims) Assign(*claim.first, claim.second);
  }

  void Assign(const WrittenScene& scene, size_t image) {
    const Subset named = scene.has_own_file ? Subset::kNone : SubsetOfName(scene.file);
    if (const WrittenScene* first = scenes_[image]) {
      if (scene.file == first->file) {
        return set_.written.Fault(scene.file, scene.origin,
                                  fmt::format("it means the same image as {}", first->origin));
      }
      if (!scene.boxes.empty()) overruled_.insert(AsText(scene.file));
      if (named != Subset::kNone && subsets_[image] != Subset::kNone &&
          !IsTrainvalName(scene.file) && !IsTrainvalName(first->file))
        all_subsets_[image].insert(named);
      return;
    }
    scenes_[image] = &scene;
    if (subsets_[image] == Subset::kNone) all_subsets_[image] = {subsets_[image] = named};
  }

  void ReportFaults() const {
    for (const AnnotationFault& fault : set_.written.faults) {
      // A file outside the sets' folders may be of any set.
      const Subset subset =
          SubsetOfPath(FullPath(fault.file).parent_path().lexically_relative(FullPath(set_.root)));
      if (subset == Subset::kNone || IsWanted(subset)) output_.Fail(fault.message);
    }
  }

  void ChooseSubset() {
    std::map<Subset, int> counts;
    for (size_t i = 0; i < scenes_.size(); ++i) counts[subsets_[i]] += int{scenes_[i] != nullptr};
    const int training = counts[Subset::kTraining] + counts[Subset::kNone];
    const int held_out = counts[Subset::kValidation] + counts[Subset::kTest];
    if (training == 0 || held_out == 0 || rules_.purpose == Purpose::kAuditing) return;
    if (rules_.purpose == Purpose::kEvaluating) {
      const bool has_test = counts[Subset::kTest] > 0;
      wanted_ = {has_test ? Subset::kTest : Subset::kValidation};
      return output_.Note(fmt::format("The data set is divided; this is its {} set.",
                                      has_test ? "test" : "validation"));
    }
    wanted_ = {Subset::kNone, Subset::kTraining};
    output_.Note(
        fmt::format("The data set is divided; the boxes of {} are left for `bocage evaluate`.",
                    Count(held_out, "held-out scene")));
  }

  bool KeepsAllImages() const {
    return rules_.purpose == Purpose::kAdding || rules_.purpose == Purpose::kAuditing;
  }

  bool IsWanted(Subset subset) const { return wanted_.empty() || wanted_.contains(subset); }

  // The folders with no annotations are classes if one of them is named as a class of the boxes.
  std::set<std::string> FindCutOutFolders() const {
    std::set<std::string> names;
    for (const auto& [name, folder] : folders_) {
      if (!name.empty() && folder.scenes == 0 && SubsetOfPath(name) == Subset::kNone)
        names.insert(name);
    }
    const bool names_a_class =
        std::ranges::any_of(set_.written.scenes, [&](const WrittenScene& scene) {
          return std::ranges::any_of(
              scene.boxes, [&](const WrittenBox& box) { return names.contains(box.label); });
        });
    if (!names_a_class || rules_.purpose == Purpose::kEvaluating) names.clear();
    return names;
  }

  void Annotate(const WrittenScene& scene, ImageFile& image) {
    const StatusOr<std::string> bytes = ReadFile(image.path);
    const StatusOr<imaging::Shape> shape = bytes.ok() ? imaging::ReadShape(*bytes) : bytes.status();
    if (shape.ok()) {
      image.annotation = PlaceBoxes(scene, *shape, placement_);
      if (!scene.group.empty()) image.metadata["group"] = scene.group;
    } else {
      placement_.faults.push_back(
          fmt::format("{}: {}: {}", scene.origin, image.Name(), MessageOf(shape.status())));
    }
  }

  void Report(const std::vector<ImageFile>& kept, std::vector<std::string> unannotated) {
    for (const std::string& fault : placement_.faults) output_.Fail(fault);
    const auto note = [&](int64_t count, std::string_view one, std::string_view many,
                          std::string_view rest) {
      if (count > 0) output_.Note(Count(count, one, many).append(rest));
    };
    note(std::ssize(placement_.empty_boxes), "empty box is", "empty boxes are",
         " left out: " + FirstFew(placement_.empty_boxes));
    note(placement_.turned_scenes, "scene was", "scenes were",
         " annotated without EXIF rotation; the boxes are turned upright.");
    note(placement_.scaled_scenes, "scene was", "scenes were",
         " annotated at another size; the boxes are scaled to fit.");
    note(std::ssize(overruled_), "file speaks", "files speak",
         " of images that another annotates, which counts: " +
             FirstFew({overruled_.begin(), overruled_.end()}));
    const int64_t missing = std::ssize(unannotated);
    note(missing, "image is", "images are",
         fmt::format(" not annotated{}: {}", KeepsAllImages() ? "" : ", and left out",
                     FirstFew(std::move(unannotated))));
    int scenes = 0;
    int boxes = 0;
    int empty = 0;
    std::set<std::string_view> labels;
    for (const ImageFile& image : kept) {
      if (!image.annotation) continue;
      ++scenes;
      boxes += image.annotation->boxes_size();
      empty += int{image.annotation->boxes().empty()};
      for (const v1::LabelledBox& box : image.annotation->boxes()) labels.insert(box.label());
    }
    output_.Note(fmt::format("Read {} of {} in {}{}.", Count(boxes, "box", "boxes"),
                             Count(std::ssize(labels), "class", "classes"), Count(scenes, "scene"),
                             empty > 0 ? fmt::format(", {} with no objects", empty) : ""));
  }

  AnnotatedSet set_;
  BoxRules rules_;
  Output& output_;
  // For each image.
  std::vector<const WrittenScene*> scenes_;
  std::vector<Subset> subsets_;
  std::vector<std::set<Subset>> all_subsets_;  // It may be named in several, by mistake.

  std::map<std::string, Folder> folders_;
  std::set<std::string> overruled_;
  std::set<Subset> wanted_;  // Empty if all are.
  Placement placement_;
};

StatusOr<Listing> ListAnnotated(const std::string& path, SceneLister&& lister) {
  Listing listing = std::move(lister).Run();
  if (!listing.images.empty()) return listing;
  return Error(Code::kInvalidArgument, "no image of {} has an annotation that can be used",
               AsText(path));
}

}  // namespace

StatusOr<Listing> ListScenes(const std::string& path, const BoxRules& rules, Output& output) {
  if (std::optional<AnnotatedSet> set = ReadAnnotationFile(path, output)) {
    return ListAnnotated(path, SceneLister(*std::move(set), rules, output));
  }
  std::filesystem::path folder = path;
  std::error_code error;
  const bool is_yaml = (folder.extension() == ".yaml" || folder.extension() == ".yml") &&
                       std::filesystem::is_regular_file(folder, error);
  std::optional<YoloSettings> settings;
  if (is_yaml) {
    ASSIGN_OR_RETURN(settings, ReadYoloYaml(path));
    folder = folder.has_parent_path() ? folder.parent_path() : ".";
  }
  if (settings && !settings->root.empty() &&
      std::filesystem::is_directory(folder / settings->root, error))
    folder = (folder / settings->root).lexically_normal();
  ASSIGN_OR_RETURN(Listing listing, ListPath(folder, output));
  const bool insists = rules.insists || is_yaml;
  if (std::filesystem::is_directory(folder, error)) {
    AnnotatedSet set = ReadAnnotatedFolder(folder, listing, std::move(settings));
    if (!set.written.scenes.empty() || !set.written.faults.empty()) {
      SceneLister lister(std::move(set), {rules.purpose, insists}, output);
      if (!lister.LooksLikeClasses()) return ListAnnotated(path, std::move(lister));
      listing.why_no_boxes = lister.WhyAnnotationsAreUnused(path);
      output.Note(listing.why_no_boxes);
    }
  }
  if (!insists) return listing;
  return Error(Code::kNotFound, "{} holds no boxes as Pascal VOC, YOLO, COCO or CSV", AsText(path));
}

}  // namespace bocage::cli
