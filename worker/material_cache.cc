#include "worker/material_cache.h"

#include "core/base/digest.h"

namespace bocage::worker {
namespace {

constexpr size_t kMostEntries = 2;

}  // namespace

std::shared_ptr<void> MaterialCache::Borrow(const cluster::v1::Material& material,
                                            const std::function<std::shared_ptr<void>()>& make) {
  const std::string key = Digest(material.SerializeAsString());
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] {
    if (entries_.contains(key)) return true;
    EraseUnused();
    return entries_.size() < kMostEntries;
  });
  if (!entries_.contains(key)) {
    entries_.emplace(key, Entry{make()});
    returned_.notify_all();
  }
  Entry& entry = entries_[key];
  ++entry.users;
  return {entry.derived.get(), [this, &entry](void* /*derived*/) {
            const std::lock_guard returning(mutex_);
            --entry.users;
            returned_.notify_all();
          }};
}

void MaterialCache::Trim() {
  const std::lock_guard lock(mutex_);
  EraseUnused();
}

void MaterialCache::EraseUnused() {
  std::erase_if(entries_, [](const auto& entry) { return entry.second.users == 0; });
}

}  // namespace bocage::worker
