// A database's writes as they travel.
#pragma once

#include <utility>

#include "bocage/cluster/v1/replicas.pb.h"
#include "store/batch.h"

namespace bocage::coordinator {

inline cluster::v1::Write ToProto(const store::Batch& batch) {
  using Action = store::Batch::Action;
  cluster::v1::Write write;
  for (const auto& [action, key, value] : batch.changes()) {
    cluster::v1::Change& change = *write.add_changes();
    change.set_key(key);
    if (action == Action::kPut) change.set_value(value);
    if (action == Action::kDelete) change.set_delete_key(true);
    if (action == Action::kDeletePrefix) change.set_delete_prefix(true);
  }
  return write;
}

inline store::Batch FromProto(cluster::v1::Write write) {
  store::Batch batch;
  for (cluster::v1::Change& change : *write.mutable_changes()) {
    if (change.key().empty()) continue;
    if (change.has_value()) batch.Put(change.key(), std::move(*change.mutable_value()));
    if (change.has_delete_key()) batch.Delete(change.key());
    if (change.has_delete_prefix()) batch.DeletePrefix(change.key());
  }
  return batch;
}

}  // namespace bocage::coordinator
