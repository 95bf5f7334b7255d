#include "worker/paper_jobs.h"

#include "core/forest/paper/grower.h"
#include "imaging/resize.h"
#include "worker/shared_work.h"

namespace bocage::worker {
namespace {

struct CodedPool {
  explicit CodedPool(int size) : examples(size), coding(size, kPicturesPerFetch) {}

  std::vector<std::unique_ptr<paper::CodedExample>> examples;
  SharedWork coding;
};

}  // namespace

StatusOr<std::string> FitPaperCodes(const cluster::v1::Material& material,
                                    const PictureSource& pictures) {
  ASSIGN_OR_RETURN(const auto greys, FetchGreySquares(material, pictures, paper::kSide));
  return Encode(CodeTree::Fit(greys, CodeTree::kPaperTolerance,
                              Random(material.options().seed(), Purpose::kCodePatches)));
}

StatusOr<std::string> GrowPaperTrees(const cluster::v1::Material& material,
                                     const cluster::v1::GrowTrees& job,
                                     const PictureSource& pictures, MaterialCache& cache) {
  ASSIGN_OR_RETURN(const auto code_tree, Decode<CodeTree>(material.codes(), "code tree"));
  const auto pool = cache.Get<CodedPool>(material, material.examples_size());
  RETURN_IF_ERROR(pool->coding.Join([&](int first, int count) -> Status {
    ASSIGN_OR_RETURN(const std::vector<Picture> fetched, pictures(first, count));
    for (int i = 0; i < count; ++i) {
      pool->examples[first + i] = std::make_unique<paper::CodedExample>(
          code_tree, ToGrey(imaging::Resize(fetched[i], paper::kSide, paper::kSide)),
          material.examples(first + i).label());
    }
    return OkStatus();
  }));

  paper::Grower grower(pool->examples, material.options().seed());
  paper::Trees grown;
  for (const cluster::v1::TreeOrder& order : job.trees()) {
    const std::vector<paper::Relation> relations(order.candidates().begin(),
                                                 order.candidates().end());
    grown.trees.push_back(grower.Grow(order.number(), relations));
  }
  return Encode(grown);
}

}  // namespace bocage::worker
