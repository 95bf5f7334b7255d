// A grove's trees share a dictionary of queries, so that each is answered once for a view.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/forest/anchored/query.h"
#include "core/forest/anchored/settings.h"

namespace bocage::anchored {

// A dictionary is made of blocks. A node scores a whole block of candidates at once.
inline constexpr int kBlockSize = 64;
inline constexpr int kShapeBlocks = 27;  // Codes and edges.
inline constexpr int kToneBlocks = 4;    // Brightness and colour.
inline constexpr int kPlaceBlock = kShapeBlocks + kToneBlocks;
inline constexpr int kBlocks = kPlaceBlock + 1;
inline constexpr int kDictionarySize = kBlocks * kBlockSize;

// A grove's random subset of queries, without thresholds: twice as many as it will keep.
struct Candidates {
  static Candidates Draw(const Settings& settings, uint64_t seed, int grove);

  void Write(ByteWriter& writer) const { writer.PutVector(queries); }
  static Candidates Read(ByteReader& reader, const Optics& optics);

  std::vector<Query> queries;
};

// Gives each candidate a random quantile of what it measures in some views, and keeps those that
// can say "yes". `view` returns the view of a number from 0 up.
std::vector<Query> MakeDictionary(const Candidates& candidates,
                                  const std::function<const PooledView&(int)>& view, Random random);

}  // namespace bocage::anchored
