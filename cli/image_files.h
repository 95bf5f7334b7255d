// Finds the images among what users name: files, folders and lists.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/annotations/scenes.h"
#include "cli/input/image_file.h"
#include "cli/output.h"
#include "core/base/status.h"

namespace bocage::cli {

// The images of one file, folder or list, of which there is at least one. Folders give no labels.
// "-" is an image on standard input.
StatusOr<Listing> ListPath(const std::string& path, Output& output);

// A file that is named is always taken, unless it is a list. Unreadable paths are reported and
// skipped. Folders give no labels.
std::vector<ImageFile> FindImages(const std::vector<std::string>& paths, Output& output);

// The depth to label these files by: `depth`, or for 0 what their folders suggest, which it says.
int ChooseDepth(int depth, const std::vector<ImageFile>& files, Output& output);

// Names a pair of labels that differ only in case.
void NoteNearlyEqualLabels(const std::vector<ImageFile>& files, Output& output);

// As FindImages, with the labels that folders give. `label_depth` is how many levels of folders
// name a class; 0 leaves that to their shape, and says what was chosen, or takes the boxes that
// there are.
Listing FindImagesToAdd(const std::vector<std::string>& paths, bool wants_labels, int label_depth,
                        Output& output, bool insists_on_boxes = false);

struct LabelRules {
  int depth = 0;  // As `label_depth` above.
  // A model's labels. With no depth, nested folders are read as they were for its training.
  std::set<std::string> known;
  // The ids of images to pass over, as if they were kept elsewhere.
  std::set<std::string> backgrounds;
  // With these and no depth, annotated scenes are taken too.
  std::optional<BoxRules> boxes;
};

// The labelled images of a list, or of a folder that has a sub-folder for each class. There is at
// least one. Images with no label and class folders with no image are named.
StatusOr<Listing> FindLabelledImages(const std::string& path, const LabelRules& rules,
                                     Output& output);

}  // namespace bocage::cli
