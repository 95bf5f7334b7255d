#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "bocage/v1/recognition.pb.h"
#include "coordinator/search/search.h"

namespace bocage::coordinator {

// Classifies any number of files with one model, or by the nearest of one set of signatures.
struct Classifier {
  // Do not call this from the pool.
  static StatusOr<Classifier> Open(const Grounds& grounds, const std::string& collection,
                                   const v1::ClassifyOptions& options);

  std::string model;  // Its name, if there is one.
  // May be called from many threads.
  std::function<StatusOr<v1::Classification>(std::string_view file)> classify;
};

}  // namespace bocage::coordinator
