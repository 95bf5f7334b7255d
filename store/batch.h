#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace bocage::store {

// Changes that happen in order, and together or not at all.
class Batch {
 public:
  enum class Action : uint8_t { kPut, kDelete, kDeletePrefix };
  struct Change {
    Action action;
    std::string key;
    std::string value;
  };

  void Put(std::string key, std::string value) {
    changes_.push_back({Action::kPut, std::move(key), std::move(value)});
  }
  void Delete(std::string key) { changes_.push_back({Action::kDelete, std::move(key)}); }
  void DeletePrefix(std::string prefix) {
    changes_.push_back({Action::kDeletePrefix, std::move(prefix)});
  }

  const std::vector<Change>& changes() const { return changes_; }

  bool deletes() const {
    return std::ranges::any_of(changes_,
                               [](const Change& change) { return change.action != Action::kPut; });
  }

  // About what it takes in memory.
  size_t CountBytes() const {
    size_t bytes = 0;
    for (const Change& change : changes_) {
      bytes += sizeof change + change.key.size() + change.value.size();
    }
    return bytes;
  }

 private:
  std::vector<Change> changes_;
};

}  // namespace bocage::store
