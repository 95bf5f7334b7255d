// What the folders above an image say of its class.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "cli/input/image_file.h"

namespace bocage::cli {

// The first `depth` folders of the file's relative path, or as many as it has, as in animals/cats.
std::string FolderLabel(const ImageFile& file, int depth);

// The class folders that hold no image, and whether each holds files that were reported as
// unreadable.
std::map<std::string, bool> FindEmptyClasses(const Listing& listing, int depth);

// How many levels of folders name a class. A deeper level counts only if its folders look like
// kinds (animals/cats, vehicles/cars), and not like batches (cats/day1, cats/indoor, dogs/indoor).
int GuessLabelDepth(std::span<const ImageFile> files);

// The least depth that gives the most files one of these labels.
int LabelDepthFor(std::span<const ImageFile> files, const std::set<std::string>& labels);

// Says what `depth` means and how to choose otherwise, if the folders leave a choice.
std::optional<std::string> DescribeLabelDepth(std::span<const ImageFile> files, int depth);

// Whether a name is such as train or Training_set; or such as test or val2017.
bool IsTrainingName(const std::string& name);
bool IsHeldOutName(const std::string& name);

// The first folders of a data set that is already divided. One may be empty.
struct Split {
  std::string training;
  std::string held_out;
};
std::optional<Split> FindSplit(std::span<const ImageFile> files);

}  // namespace bocage::cli
