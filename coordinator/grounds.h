#pragma once

#include <functional>

#include "coordinator/thread_pool.h"
#include "store/database.h"

namespace bocage::coordinator {

class Catalog;
class Library;
class Trainer;

// All that one call draws on. It lasts as long as the call.
struct Grounds {
  // Spreads work over the pool, for as long as the caller wants it.
  Status ForEach(int count, const std::function<void(int)>& work) const {
    return pool.ForEach(count, work, cancelled);
  }

  store::Database& database;
  Library& library;
  Catalog& catalog;
  Trainer& trainer;
  ThreadPool& pool;
  Cancelled cancelled;  // Only for the call's own thread.
};

}  // namespace bocage::coordinator
