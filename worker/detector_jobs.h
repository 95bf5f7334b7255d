#pragma once

#include "worker/jobs.h"

namespace bocage::worker {

StatusOr<std::string> GrowFinder(const cluster::v1::Material& material,
                                 const cluster::v1::GrowFinder& job, const PictureSource& pictures,
                                 MaterialCache& cache);

StatusOr<std::string> GrowChecker(const cluster::v1::Material& material,
                                  const cluster::v1::GrowChecker& job,
                                  const PictureSource& pictures, MaterialCache& cache);

}  // namespace bocage::worker
