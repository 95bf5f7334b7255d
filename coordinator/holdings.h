#pragma once

#include <chrono>
#include <memory>
#include <utility>

#include "coordinator/catalog.h"
#include "coordinator/library/library.h"
#include "coordinator/training/trainer.h"

namespace bocage::coordinator {

// A database, and all that memory holds of it. A replica swaps the whole for a new copy.
struct Holdings {
  Holdings(std::unique_ptr<store::Database> opened, ThreadPool& pool,
           std::chrono::milliseconds lease_time = {})
      : database(std::move(opened)),
        library(*database, pool),
        catalog(*database),
        trainer(*database, catalog, lease_time) {}

  const std::unique_ptr<store::Database> database;
  Library library;
  Catalog catalog;
  Trainer trainer;
};

}  // namespace bocage::coordinator
