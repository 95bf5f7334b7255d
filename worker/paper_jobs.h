// The tasks of Jedynak and Fleuret's forest.
#pragma once

#include "worker/jobs.h"

namespace bocage::worker {

StatusOr<std::string> FitPaperCodes(const cluster::v1::Material& material,
                                    const PictureSource& pictures);

StatusOr<std::string> GrowPaperTrees(const cluster::v1::Material& material,
                                     const cluster::v1::GrowTrees& job,
                                     const PictureSource& pictures, MaterialCache& cache);

}  // namespace bocage::worker
