#include "engine/search/duplication.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "core/features/keypoints/comparison.h"

namespace bocage::engine {
namespace {

using keypoints::Comparison;
using Margin = Comparison::Margin;

// Blurs, in pixels of the coarser picture. Resizing and sharpening cause up to the first.
constexpr double kSlightBlur = 0.75;
constexpr double kClearBlur = 1.25;

// Higher is less compressed. Other formats are mostly lossless, or compress better than JPEG. The
// records of format 1 do not say.
int QualityOf(const ImageRecord& record) {
  return record.jpeg_quality() > 0 ? record.jpeg_quality() : 100;
}

// Whether a file may have frames beyond the first, which alone is compared.
bool MayHaveFrames(std::string_view id, const ImageRecord& record) {
  if (record.frame_count() == 0) {
    // The records of format 1 do not count frames.
    const auto ends_id = [&](const char* ending) {
      return absl::EndsWithIgnoreCase(std::string(id), ending);
    };
    return std::ranges::any_of(std::array{".gif", ".webp", ".tif", ".tiff"}, ends_id);
  }
  return record.frame_count() > 1;
}

// One of two copies.
struct Copy {
  bool IsFramed() const { return seen.margin == Margin::kPlain && seen.has_seam; }

  const ImageRecord& record;
  Comparison::Side seen;
  bool is_cut_out;
  bool may_have_frames;
  // How many of its original's pixels lie along one of the other's, in the best and worst
  // direction.
  double most_density;
  double least_density;
};

// Within rounding.
bool IsDenser(double density) { return density > 1.02; }

bool HasMoreDetail(const Copy& a, const Copy& b) {
  if (a.seen.blur > kClearBlur) return false;
  if (b.seen.blur > kSlightBlur || IsDenser(a.least_density)) return true;
  // Of two that are stretched, a square one is mostly an export of the other.
  const auto is_square = [](const Copy& copy) {
    return copy.record.width() == copy.record.height();
  };
  return IsDenser(a.most_density) && !is_square(a);
}

// What `a` has that `b` lacks.
Changes Additions(const Copy& a, const Copy& b) {
  constexpr double kMinCrop = 0.15;
  Changes changes;
  changes.Set(Change::kRecoloured, a.seen.has_colour && !b.seen.has_colour);
  // A subject that has moved on a plain ground leaves each a margin, and neither is a frame.
  changes.Set(Change::kRetouched, a.seen.margin == Margin::kPlain &&
                                      b.seen.margin != Margin::kNone && !a.IsFramed() &&
                                      !b.IsFramed());
  changes.Set(Change::kExtended, a.seen.margin == Margin::kDetailed || HasMoreDetail(a, b) ||
                                     a.may_have_frames || (a.is_cut_out && !b.is_cut_out));
  changes.Set(Change::kPart, b.seen.margin == Margin::kDetailed &&
                                 (b.seen.has_seam || b.seen.common_share < kMinCrop));
  return changes;
}

// The greater is the one to keep.
auto Merit(const Copy& a, const Copy& b) {
  const bool shows_more = a.seen.margin == Margin::kDetailed;
  return std::tuple(shows_more && b.seen.margin != Margin::kDetailed, HasMoreDetail(a, b),
                    a.seen.has_colour, a.is_cut_out, a.may_have_frames, !a.IsFramed(),
                    a.seen.margin == Margin::kNone ? -1 : -a.seen.common_share,
                    a.record.width() != a.record.height(), QualityOf(a.record),
                    a.record.file_size(), b.seen.blur, std::string_view(a.record.file_digest()));
}

// What was done to `better` to make `lesser`.
Changes ChangesOf(const Copy& lesser, const Copy& better, const Comparison& comparison,
                  const Transform& transform) {
  constexpr int kLowerQuality = 15;
  constexpr double kMinDegrees = 0.5;
  constexpr double kMinStretch = 0.03;
  Changes changes = Additions(lesser, better);
  changes.Set(Change::kStretched, std::abs(transform.stretch - 1) > kMinStretch);
  changes.Set(Change::kResized,
              !changes.Has(Change::kStretched) &&
                  (IsDenser(lesser.most_density) || IsDenser(better.most_density)));
  changes.Set(Change::kBlurred, lesser.seen.blur > kSlightBlur);
  changes.Set(Change::kMirrored, transform.mirrored);
  changes.Set(Change::kTurned, std::abs(transform.rotation) > kMinDegrees);
  changes.Set(Change::kGrey, better.seen.has_colour && !lesser.seen.has_colour);
  changes.Set(Change::kFramed, lesser.seen.margin == Margin::kPlain);
  changes.Set(Change::kCropped, better.seen.margin != Margin::kNone && !better.IsFramed() &&
                                    !changes.Has(Change::kPart));
  changes.Set(Change::kRetoned, comparison.tones_differ);
  changes.Set(Change::kRecoloured, comparison.colours_differ);
  changes.Set(Change::kRetouched, comparison.parts_differ);
  changes.Set(
      Change::kRecompressed,
      changes == Changes() || QualityOf(lesser.record) + kLowerQuality < QualityOf(better.record));
  return changes;
}

bool AreShotsOfOneScene(const Picture& query, const Homography& map, const Picture& stored) {
  constexpr double kMinShare = 0.5;
  return CommonRegion::Of(SizeOf(query), map, SizeOf(stored)).share >= kMinShare &&
         CommonRegion::Of(SizeOf(stored), map.Inverse(), SizeOf(query)).share >= kMinShare;
}

}  // namespace

std::optional<Match::Duplication> DuplicationOf(const QueryImage& query,
                                                const VerifiedMatch& verified,
                                                const std::optional<Transform>& transform,
                                                std::string_view id, const ImageRecord& record,
                                                const Picture& picture) {
  if (verified.kind == MatchKind::kIdentical) return Match::Duplication{Relation::kIdentical};
  ImageRecord asked = query.record.value_or(ImageRecord());
  asked.set_width(query.frame.width);
  asked.set_height(query.frame.height);
  if (!transform) {
    if (!AreShotsOfOneScene(query.picture, verified.map, picture)) return std::nullopt;
    const auto merit = [](const ImageRecord& shot) {
      // Of shots that one camera saved alike, the sharpest takes the most bytes.
      return std::tuple(int64_t{shot.width()} * shot.height(), shot.file_size(),
                        std::string_view(shot.file_digest()));
    };
    return Match::Duplication{Relation::kShot, {}, merit(asked) > merit(record)};
  }

  // Small lossless files that have one picture, and yet are not identical, differ in deeper bits.
  const bool differ_unseen = std::max(record.width(), record.height()) <= imaging::kPictureSide &&
                             std::min(QualityOf(asked), QualityOf(record)) == 100 &&
                             record.decoder_version() > 0;
  const Comparison comparison = &picture == &query.picture
                                    ? Comparison{.parts_differ = differ_unseen}
                                    : Comparison::Of(query.picture, verified.map, picture,
                                                     std::min(QualityOf(asked), QualityOf(record)));
  const double across = transform->scale;
  const double down = across * transform->stretch;
  const Copy first{asked,
                   comparison.first,
                   !query.picture.opacity.empty(),
                   MayHaveFrames(query.stored_id, asked),
                   1 / std::min(across, down),
                   1 / std::max(across, down)};
  const Copy second{record,
                    comparison.second,
                    !picture.opacity.empty(),
                    MayHaveFrames(id, record),
                    std::max(across, down),
                    std::min(across, down)};
  const bool query_is_better = Merit(first, second) > Merit(second, first);
  const Changes changes = query_is_better ? ChangesOf(second, first, comparison, *transform)
                                          : ChangesOf(first, second, comparison, *transform);
  return Match::Duplication{changes.AddNothing() ? Relation::kDuplicate : Relation::kEdited,
                            changes, query_is_better};
}

}  // namespace bocage::engine
