#include "core/features/keypoints/postings.h"

#include <algorithm>
#include <bit>
#include <numeric>

#define HWY_WANT_AVX3_DL  // It counts bits in one instruction.
#define HWY_TARGET_INCLUDE "core/features/keypoints/postings.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage::keypoints)

void ScanKernel(const WeightedCode& code, std::span<const Postings::Run> runs, int key_bits,
                int max_distance, std::vector<Neighbour>& found) {
  constexpr BinaryCode kRest = ~BinaryCode{0} >> Postings::kShardBits;
  const hn::CappedTag<uint64_t, 8> d;
  const hn::RebindToSigned<decltype(d)> counts;
  const uint32_t step = hn::Lanes(d);
  const BinaryCode key_mask = kRest & ~(~BinaryCode{0} >> key_bits);
  const auto wanted = hn::Set(d, code.code);
  const auto ones = hn::Set(d, code.ones & kRest);
  const auto twos = hn::Set(d, code.twos & kRest);
  for (const auto& [words, tails, size, readable, key] : runs) {
    const BinaryCode shard = key & ~kRest;
    const auto limit =
        hn::Set(counts, max_distance + 1 - code.Distance(shard | (code.code & kRest)));
    for (uint32_t first = 0; first < size; first += 64) {
      const uint32_t count = std::min(64U, size - first);
      uint64_t near = 0;
      uint32_t done = 0;
      for (; done < count && first + done + step <= readable; done += step) {
        const auto errors = hn::Xor(hn::LoadU(d, words + first + done), wanted);
        const auto distances =
            hn::Add(hn::PopulationCount(hn::And(errors, ones)),
                    hn::ShiftLeft<1>(hn::PopulationCount(hn::And(errors, twos))));
        near |= ln::BitsOf(counts, hn::Lt(hn::BitCast(counts, distances), limit)) << done;
      }
      // The last few of a shard, which no vector may read, are all looked at.
      if (done < count) near |= ~uint64_t{0} << done;
      if (count < 64) near &= (uint64_t{1} << count) - 1;
      for (; near != 0; near &= near - 1) {
        const uint32_t i = first + std::countr_zero(near);
        const int distance = code.Distance(shard | (words[i] & kRest));
        if (distance <= max_distance && ((words[i] ^ key) & key_mask) == 0) {
          found.push_back(
              {distance, static_cast<uint32_t>(words[i] >> Postings::kRestBits), &tails[i]});
        }
      }
    }
  }
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage::keypoints {
namespace {

constexpr BinaryCode kRest = ~BinaryCode{0} >> Postings::kShardBits;
constexpr int kPoseBitsInTail = Neighbour::kLowBits;

size_t CellOf(BinaryCode code, int sorted_bits) {
  return (code & kRest) >> (Postings::kRestBits - sorted_bits);
}

}  // namespace

void Postings::Shard::Sort() {
  constexpr size_t kPerCell = 16;
  sorted_bits = static_cast<int>(std::bit_width(words.size() / kPerCell));
  starts = std::vector<uint32_t>((size_t{1} << sorted_bits) + 1);
  for (const uint64_t word : words) ++starts[CellOf(word, sorted_bits)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint64_t> sorted_words(words.size());
  std::vector<uint32_t> sorted_tails(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    const uint32_t place = --starts[CellOf(words[i], sorted_bits)];
    sorted_words[place] = words[i];
    sorted_tails[place] = tails[i];
  }
  words = std::move(sorted_words);
  tails = std::move(sorted_tails);
}

void Postings::Add(BinaryCode code, Posting posting) {
  shards_.resize(size_t{1} << kShardBits);
  Shard& shard = shards_[code >> kRestBits];
  if (const size_t size = shard.words.size(); size == shard.words.capacity()) {
    // Doubling would waste up to half of the memory.
    const size_t room = size + std::max<size_t>(shard.waiting() / 2, size / 64) + 8;
    shard.words.reserve(room);
    shard.tails.reserve(room);
  }
  shard.words.push_back(BinaryCode{posting.pose >> kPoseBitsInTail} << kRestBits | (code & kRest));
  shard.tails.push_back(posting.slot << kPoseBitsInTail | posting.pose % (1U << kPoseBitsInTail));
  // Every lookup reads all that wait, and a sort moves all the rest.
  if (!shard.is_listed && 4 * shard.waiting() * shard.waiting() > shard.words.size() + 256) {
    shard.is_listed = true;
    unsorted_.push_back(code >> kRestBits);
  }
}

void Postings::EraseSlots(const std::vector<bool>& is_erased) {
  for (Shard& shard : shards_) {
    size_t kept = 0;
    for (size_t i = 0; i < shard.words.size(); ++i) {
      shard.words[kept] = shard.words[i];
      shard.tails[kept] = shard.tails[i];
      kept += size_t{!is_erased[shard.tails[i] >> kPoseBitsInTail]};
    }
    shard.words.resize(kept);
    shard.tails.resize(kept);
    shard.Sort();
  }
}

void Postings::SettleSome() {
  constexpr size_t kPostingsPerStep = 1'000'000;
  for (size_t done = 0; done < kPostingsPerStep && !unsorted_.empty(); unsorted_.pop_back()) {
    Shard& shard = shards_[unsorted_.back()];
    shard.Sort();
    shard.is_listed = false;
    done += shard.words.size();
  }
}

void Postings::Find(const WeightedCode& code, std::span<const BinaryCode> keys, int key_bits,
                    int max_distance, std::vector<Neighbour>& found) const {
  if (shards_.empty()) return;
  constexpr size_t kPrefetched = 64;
  static thread_local std::vector<Run> runs;
  runs.clear();
  for (const BinaryCode key : keys) {
    const Shard& shard = shards_[key >> kRestBits];
    const auto add = [&](uint32_t begin, size_t end) {
      if (begin == end) return;
      for (size_t i = begin; i < std::min<size_t>(end, begin + kPrefetched); i += 8)
        __builtin_prefetch(&shard.words[i]);
      runs.push_back({&shard.words[begin], &shard.tails[begin], static_cast<uint32_t>(end - begin),
                      static_cast<uint32_t>(shard.words.size() - begin), key});
    };
    const size_t cells = size_t{1} << std::max(0, kShardBits + shard.sorted_bits - key_bits);
    const size_t first = CellOf(key, shard.sorted_bits) & ~(cells - 1);
    add(shard.starts[first], shard.starts[first + cells]);
    add(shard.starts.back(), shard.words.size());
  }
  BOCAGE_DISPATCH(ScanKernel)(code, runs, key_bits, max_distance, found);
}

}  // namespace bocage::keypoints
#endif
