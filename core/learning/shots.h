// Finds the pictures that are shots of one scene, such as the frames of a burst. Likeness alone
// cannot, as pictures of like things on one backdrop are as alike; so keypoints verify it.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include "core/features/keypoints/keypoints.h"
#include "core/features/similar/descriptor.h"

namespace bocage {

// A picture's strongest keypoints.
struct ScenePoints {
  ScenePoints() = default;
  explicit ScenePoints(const keypoints::Keypoints& keypoints);

  std::complex<float> size;
  std::vector<keypoints::BinaryCode> codes;
  std::vector<keypoints::Frame> frames;
};

struct CodeMatch {
  bool operator==(const CodeMatch&) const = default;

  size_t in_a;
  size_t in_b;
  int distance;
};

// The pairs of codes that are each other's nearest by Hamming distance, and within `max_distance`.
// Ties go to the first. Each side has fewer than 65,536 codes.
std::vector<CodeMatch> MatchCodes(std::span<const keypoints::BinaryCode> a,
                                  std::span<const keypoints::BinaryCode> b, int max_distance);

// Whether matching points agree on one turn, scale and shift, over a good part of both pictures.
bool ShowOneScene(const ScenePoints& a, const ScenePoints& b);

// The indices of those among a picture's few nearest that show its scene. Ties go to the first.
std::vector<int> FindShots(std::span<const similar::Vector> vectors,
                           std::span<const ScenePoints> points, int picture);

}  // namespace bocage
