#pragma once

#include <map>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <vector>

#include "bocage/v1/images.pb.h"
#include "coordinator/thread_pool.h"
#include "core/index/histogram_index.h"
#include "store/database.h"

namespace bocage::coordinator {

// The images of every collection: stored in the database, and indexed in memory from a collection's
// first search on. Safe to use from many threads.
class Library {
 public:
  Library(store::Database& database, ThreadPool& pool) : database_(database), pool_(pool) {}

  // Stores every readable image in one synced write.
  StatusOr<v1::BatchAddImagesResponse> Add(const std::string& collection,
                                           const v1::BatchAddImagesRequest& request);

  StatusOr<std::vector<Match>> Nearest(const std::string& collection, const Histogram& query,
                                       int k);

 private:
  Status LoadIndex(const std::string& collection);

  store::Database& database_;
  ThreadPool& pool_;

  // Changed only under the database's Exclusive(), so an index sees writes in their order.
  std::shared_mutex indexes_mutex_;
  std::map<std::string, HistogramIndex> indexes_;
};

}  // namespace bocage::coordinator
