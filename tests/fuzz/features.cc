// What a database keeps of an image, and the costs that compare signatures.
#include "core/features/keypoints/index.h"
#include "core/features/signature/comparer.h"
#include "core/features/similar/index.h"
#include "imaging/encode.h"
#include "tests/fuzz/targets.h"
#include "tests/support/copies.h"
#include "tests/support/pictures.h"

namespace bocage::fuzz {
namespace {

Picture Photo(int width, int height, int channels = 3) {
  Random random = test::Seeded(1);
  return test::Blobs(width, height, channels, random);
}

template <typename Feature>
std::vector<std::string> FeatureSeeds() {
  return {Encode(Feature::Of(Photo(96, 64))), Encode(Feature::Of(Picture(1, 1)))};
}

void Compare(const Signature& signature, const Costs& costs) {
  static const Signature other = Signature::Of(Photo(64, 48));
  for (const SignatureDistance distance :
       {SignatureDistance::kHistogram, SignatureDistance::kOrdered,
        SignatureDistance::kLevenshtein}) {
    RequireShare(SignatureComparer(signature, {.distance = distance}, costs).Similarity(other));
    RequireShare(SignatureComparer(other, {.distance = distance}, costs).Similarity(signature));
  }
}

bool RunSignature(std::string_view bytes) {
  const auto signature = Decode<Signature>(bytes, "signature");
  if (signature.ok()) Compare(*signature, Costs::Hamming());
  return signature.ok();
}

bool RunCosts(std::string_view bytes) {
  static const Signature signature = Signature::Of(Photo(96, 64));
  const auto costs = Decode<Costs>(bytes, "costs");
  if (costs.ok()) Compare(signature, *costs);
  return costs.ok();
}

bool RunDescriptor(std::string_view bytes) {
  static const similar::Descriptor colour = similar::Descriptor::Of(Photo(64, 48));
  static const similar::Descriptor grey = similar::Descriptor::Of(Photo(64, 48, 1));
  const auto descriptor = Decode<similar::Descriptor>(bytes, "descriptor");
  if (!descriptor.ok()) return false;
  similar::Index index;
  index.Put(0, *descriptor);
  index.Put(1, colour);
  index.Put(2, grey);
  for (const similar::Descriptor& query : {*descriptor, colour}) {
    const std::vector<ScoredRow> found = index.Nearest(query, 3);
    Require(found.size() == 3, "every row is found");
    for (const ScoredRow row : found) RequireShare(row.score);
  }
  return true;
}

bool RunKeypoints(std::string_view bytes) {
  static const Picture photo = Photo(96, 64);
  static test::IndexedPictures stored;  // Its shards are slow to make.
  if (!stored.index.Load(0, bytes).ok()) return false;
  stored.features[0] = bytes;
  stored.pictures[0] = photo;
  Require(stored.Find({photo, bytes, 1, {}, MatchKind::kSame}).ok(), "a stored query is sound");
  const auto found = stored.Find({photo, {}, 1, {}, MatchKind::kSimilar});
  Require(found.ok(), "a search fails only if its pictures do");
  for (const VerifiedMatch& copy : *found) RequireShare(copy.score);
  return true;
}

bool RunPicture(std::string_view bytes) {
  const StatusOr<Picture> picture = imaging::UnpackPicture(bytes);
  if (!picture.ok()) return false;
  Signature::Of(*picture);
  similar::Descriptor::Of(*picture);
  keypoints::Keypoints::Of(*picture);
  return true;
}

std::vector<std::string> PictureSeeds() {
  return {imaging::PackPicture(Photo(12, 8)), imaging::PackPicture(Picture(1, 30)),
          imaging::EncodeThumbnail(Photo(24, 16), 24)};
}

}  // namespace

std::vector<Target> FeatureTargets() {
  return {
      {"signature", RunSignature, FeatureSeeds<Signature>},
      {"costs", RunCosts, [] { return std::vector{Encode(Costs::Hamming())}; }},
      {"descriptor", RunDescriptor, FeatureSeeds<similar::Descriptor>},
      {"keypoints", RunKeypoints, FeatureSeeds<keypoints::Keypoints>},
      {"picture", RunPicture, PictureSeeds},
  };
}

}  // namespace bocage::fuzz
