#include "worker/jobs.h"

#include <numeric>

#include "worker/anchored_jobs.h"
#include "worker/detector_jobs.h"
#include "worker/paper_jobs.h"

namespace bocage::worker {

StatusOr<std::string> Compute(const cluster::v1::Task& task, const PictureSource& pictures,
                              MaterialCache& cache) {
  const cluster::v1::Material& material = task.material();
  const v1::Preset preset = material.options().preset();
  if (task.has_fit_codes() && preset == v1::PRESET_ANCHORED) return FitLens(material, pictures);
  if (task.has_fit_codes() && preset == v1::PRESET_JEDYNAK_FLEURET)
    return FitPaperCodes(material, pictures);
  if (task.has_grow_grove()) return GrowGrove(material, task.grow_grove(), pictures, cache);
  if (task.has_grow_trees()) return GrowPaperTrees(material, task.grow_trees(), pictures, cache);
  if (task.has_grow_finder()) return GrowFinder(material, task.grow_finder(), pictures, cache);
  if (task.has_grow_checker()) return GrowChecker(material, task.grow_checker(), pictures, cache);
  return Error(Code::kUnimplemented, "a worker does not know this kind of task; upgrade it");
}

Status ForEachPicture(const Examples& examples, std::span<const int> indices,
                      const PictureSource& pictures, const PictureVisitor& visit) {
  constexpr size_t kPicturesPerFetch = 32;
  while (!indices.empty()) {
    std::vector<std::string> digests;
    std::vector<size_t> places;
    for (const int index : indices) {
      const std::string& digest = examples[index].picture();
      if (digests.empty() || digest != digests.back()) {
        if (digests.size() == kPicturesPerFetch) break;
        digests.push_back(digest);
      }
      places.push_back(digests.size() - 1);
    }
    ASSIGN_OR_RETURN(const std::vector<Picture> fetched, pictures(digests));
    for (size_t i = 0; i < places.size(); ++i) {
      visit(indices[i], fetched.at(places[i]), i == 0 || places[i] != places[i - 1]);
    }
    indices = indices.subspan(places.size());
  }
  return OkStatus();
}

std::vector<int> Range(int first, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace bocage::worker
