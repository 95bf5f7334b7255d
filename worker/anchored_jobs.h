// The tasks of the anchored forest.
#pragma once

#include "worker/jobs.h"

namespace bocage::worker {

StatusOr<std::string> FitLens(const cluster::v1::Material& material, const PictureSource& pictures);

StatusOr<std::string> GrowGrove(const cluster::v1::Material& material,
                                const cluster::v1::GrowGrove& job, const PictureSource& pictures,
                                MaterialCache& cache);

}  // namespace bocage::worker
