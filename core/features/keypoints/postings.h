// An inverted file: codes, each with a value, found by any number of their first bits.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/features/keypoints/code.h"

namespace bocage::keypoints {

// What a code is stored with: a number of 25 bits, and a pose of 19.
struct Posting {
  static constexpr int kSlotBits = 25;
  static constexpr int kPoseBits = 19;

  auto operator<=>(const Posting&) const = default;

  uint32_t slot;
  uint32_t pose;
};

// A posting that a lookup found. It is good until the next change.
struct Neighbour {
  // Most neighbours are too distant to be asked for this, which spares a read from memory.
  Posting posting() const {
    return {*tail >> kLowBits, high_pose << kLowBits | *tail % (1U << kLowBits)};
  }

  static constexpr int kLowBits = 32 - Posting::kSlotBits;  // Of the pose, in the tail.

  int distance;
  uint32_t high_pose;
  const uint32_t* tail;
};

// A posting takes 12 bytes. The first bits of its code choose a shard, and their place holds a part
// of its pose. A shard is sorted by further bits, as many as suit its size, and new postings wait
// at its end. So answers depend on the postings alone, and not on how far they are sorted.
class Postings {
 public:
  static constexpr int kShardBits = Posting::kPoseBits - Neighbour::kLowBits;
  static constexpr int kRestBits = kCodeBits - kShardBits;

  void Add(BinaryCode code, Posting posting);
  void EraseSlots(const std::vector<bool>& is_erased);

  // Lookups are slow until it is settled. A step takes some milliseconds.
  bool IsSettled() const { return unsorted_.empty(); }
  void SettleSome();

  // Appends the postings within `max_distance` of a code whose own codes start with the same
  // `key_bits`, at least kShardBits, as one of the keys.
  void Find(const WeightedCode& code, std::span<const BinaryCode> keys, int key_bits,
            int max_distance, std::vector<Neighbour>& found) const;

  // For the kernel.
  struct Run {
    const uint64_t* words;
    const uint32_t* tails;
    uint32_t size;
    uint32_t readable;  // To the end of its shard.
    BinaryCode key;
  };

 private:
  struct Shard {
    size_t waiting() const { return words.size() - starts.back(); }
    void Sort();

    std::vector<uint64_t> words;
    std::vector<uint32_t> tails;
    std::vector<uint32_t> starts = {0, 0};  // Of each value of the sorted bits, and of the rest.
    int sorted_bits = 0;
    bool is_listed = false;  // In `unsorted_`.
  };

  std::vector<Shard> shards_;  // Empty until the first posting comes.
  std::vector<uint16_t> unsorted_;
};

}  // namespace bocage::keypoints
