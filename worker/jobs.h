// Computes tasks. Nothing here knows where tasks come from.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bocage/cluster/v1/tasks.pb.h"
#include "core/base/picture.h"
#include "core/base/status.h"
#include "worker/material_cache.h"

namespace bocage::worker {

// Fetches the pictures of `count` examples of the task's material, from `first` on.
using PictureSource = std::function<StatusOr<std::vector<Picture>>(int first, int count)>;

// A good number of pictures to fetch at once.
inline constexpr int kPicturesPerFetch = 32;

// The result's bytes depend on the task alone.
StatusOr<std::string> Compute(const cluster::v1::Task& task, const PictureSource& pictures,
                              MaterialCache& cache);

// All the material's pictures, grey and stretched to a square.
StatusOr<std::vector<Picture>> FetchGreySquares(const cluster::v1::Material& material,
                                                const PictureSource& pictures, int side);

}  // namespace bocage::worker
