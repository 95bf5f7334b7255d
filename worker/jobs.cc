#include "worker/jobs.h"

#include <algorithm>

#include "imaging/resize.h"
#include "worker/paper_jobs.h"

namespace bocage::worker {

StatusOr<std::string> Compute(const cluster::v1::Task& task, const PictureSource& pictures,
                              MaterialCache& cache) {
  const cluster::v1::Material& material = task.material();
  if (material.options().preset() == v1::PRESET_JEDYNAK_FLEURET) {
    if (task.has_fit_codes()) return FitPaperCodes(material, pictures);
    if (task.has_grow_trees()) return GrowPaperTrees(material, task.grow_trees(), pictures, cache);
  }
  return Error(Code::kUnimplemented, "a worker does not know this kind of task; upgrade it");
}

StatusOr<std::vector<Picture>> FetchGreySquares(const cluster::v1::Material& material,
                                                const PictureSource& pictures, int side) {
  std::vector<Picture> squares;
  for (int first = 0; first < material.examples_size(); first += kPicturesPerFetch) {
    ASSIGN_OR_RETURN(
        const std::vector<Picture> fetched,
        pictures(first, std::min(kPicturesPerFetch, material.examples_size() - first)));
    for (const Picture& picture : fetched) {
      squares.push_back(ToGrey(imaging::Resize(picture, side, side)));
    }
  }
  return squares;
}

}  // namespace bocage::worker
