// What a collection may hold. docs/limits.md lists these for users.
#pragma once

namespace bocage::engine {

inline constexpr int kMaxImages = 29'000'000;
inline constexpr int kMaxIdBytes = 4096;
inline constexpr int kMaxLabelBytes = 1024;
inline constexpr int kMaxMetadataKeys = 64;
inline constexpr int kMaxMetadataBytes = 16384;
inline constexpr int kMaxBoxes = 10'000;
inline constexpr int kMaxAnnotationBytes = 1'000'000;
inline constexpr int kMaxStampBytes = 64;
inline constexpr int kMaxMatches = 10'000;

}  // namespace bocage::engine
