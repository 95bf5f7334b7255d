// The bytes of the task that computes features of stored pictures, and of its result.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/bytes.h"

namespace bocage {

inline constexpr const char* kIndexingTaskKind = "index";

struct IndexingInput {
  struct Feature {
    void Write(ByteWriter& writer) const;
    static Feature Read(ByteReader& reader);

    std::string name;
    uint32_t version = 0;
  };

  void Write(ByteWriter& writer) const;
  static IndexingInput Read(ByteReader& reader);

  std::vector<Feature> features;
  std::string backbone;               // Its digest; empty if the collection has none.
  std::vector<std::string> pictures;  // Their digests.
};

struct IndexingResult {
  void Write(ByteWriter& writer) const;
  static IndexingResult Read(ByteReader& reader);

  // For each picture, its features in the order of the input, or none if it is gone or damaged.
  std::vector<std::vector<std::string>> pictures;
};

}  // namespace bocage
