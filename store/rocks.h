// The bridge to RocksDB, for this folder only.
#pragma once

#include <rocksdb/status.h>

#include <string>

#include "core/base/status.h"

namespace bocage::store {

inline Status Convert(const rocksdb::Status& status) {
  if (status.ok()) return OkStatus();
  if (status.IsNoSpace()) return Error(Code::kResourceExhausted, "the database's disk is full");
  if (status.IsCorruption()) {
    return Error(Code::kDataLoss, "the database is damaged: {}", status.ToString());
  }
  return Error(Code::kInternal, "the database failed: {}", status.ToString());
}

// The least key after all those that start with `prefix`. Every key starts with an ASCII character.
inline std::string EndOfPrefix(std::string prefix) {
  prefix.erase(prefix.find_last_not_of('\xff') + 1);
  if (prefix.empty()) return "\xff";
  ++prefix.back();
  return prefix;
}

}  // namespace bocage::store
