#pragma once

#include <memory>
#include <string>

#include "engine/engine.h"
#include "rpc/names.h"

namespace bocage::coordinator {

using CollectionPointer = std::shared_ptr<engine::Collection>;

// What a method works with, for as long as its call lasts.
struct CallContext {
  // By its resource name.
  StatusOr<CollectionPointer> Open(const std::string& name) const {
    ASSIGN_OR_RETURN(const std::string collection, rpc::ParseCollectionName(name));
    return engine.collections().Open(collection);
  }

  engine::Engine& engine;
  engine::Cancelled cancelled;
  bool is_server;  // False in an embedded command.
};

}  // namespace bocage::coordinator
