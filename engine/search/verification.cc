#include "engine/search/verification.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/indexing/stored_features.h"
#include "engine/search/duplication.h"
#include "monitoring/log.h"

namespace bocage::engine {
namespace {

Region InPixels(const Box& box, const Region& frame) {
  const auto pixels = [](double share, int of) {
    return static_cast<int>(std::lround(share * of));
  };
  const int left = pixels(box.left(), frame.width);
  const int top = pixels(box.top(), frame.height);
  return {frame.x + left, frame.y + top, pixels(box.right(), frame.width) - left,
          pixels(box.bottom(), frame.height) - top};
}

// Takes an affine map apart. A copy has next to no shear.
Transform TransformOf(const Homography& map, double query_width) {
  constexpr double kMinStretch = 0.01;
  const bool mirrored = map.a * map.d < map.b * map.c;
  const Homography rest = mirrored ? map * Homography::Mirror(query_width) : map;
  const Position across(rest.a, rest.c);
  const double stretch = Length({rest.b, rest.d}) / Length(across);
  return {std::abs(stretch - 1) < kMinStretch ? 1 : static_cast<float>(stretch),
          mirrored,
          static_cast<float>(std::arg(across) * 180 / std::numbers::pi),
          static_cast<float>(Length(across)),
          static_cast<float>(rest.x),
          static_cast<float>(rest.y)};
}

// Verification speaks of pictures, and a match of their originals.
Match::Placement PlacementOf(const VerifiedMatch& verified, const QueryImage& query,
                             const ImageRecord& record, const Picture& picture) {
  const Position size(record.width(), record.height());
  const Position query_size(query.frame.width, query.frame.height);
  const Position corner(query.frame.x, query.frame.y);
  const Homography enlarge = Homography::Resizing(SizeOf(picture), size);
  const Homography enlarge_query = Homography::Resizing(SizeOf(query.picture), query_size);
  const Homography map = enlarge * verified.map * enlarge_query.Inverse();
  const CommonRegion stored = CommonRegion::Of(size, map.Inverse(), query_size);
  const CommonRegion asked = CommonRegion::Of(query_size, map, size);
  Match::Placement placement{
      .region = InPixels(stored.bounds, {0, 0, record.width(), record.height()}),
      .query_region = InPixels(asked.bounds, query.frame),
      .outline = stored.outline};
  if (verified.kind != MatchKind::kSame) placement.transform = TransformOf(map, query_size.real());
  for (const Position p : asked.outline) placement.query_outline.push_back(corner + p);
  for (const PointPair& pair : verified.points) {
    placement.points.push_back({enlarge(pair.stored), corner + enlarge_query(pair.query)});
  }
  return placement;
}

bool AreTwins(const QueryImage& query, const ImageRecord& record) {
  return query.record && record.picture_digest() == query.record->picture_digest() &&
         record.width() == query.record->width() && record.height() == query.record->height();
}

}  // namespace

bool MatchVerifier::Skips(const Image& image) const {
  return image.id == query_.stored_id ||
         (duplicates_ != nullptr && duplicates_->skips && duplicates_->skips(image));
}

std::optional<Match> MatchVerifier::Describe(const VerifiedMatch& verified, Image image,
                                             const ImageRecord& record,
                                             const Picture& picture) const {
  Match match{std::move(image), verified.score, verified.kind};
  match.placement = PlacementOf(verified, query_, record, picture);
  if (duplicates_ == nullptr) return match;
  if (query_.record && duplicates_->dismissals.Contains(*query_.record, record))
    return std::nullopt;
  match.duplication =
      DuplicationOf(query_, verified, match.placement->transform, match.image.id, record, picture);
  if (!match.duplication || match.duplication->relation > duplicates_->widest ||
      match.duplication->changes.HasAny(duplicates_->refused))
    return std::nullopt;
  return match;
}

StatusOr<std::vector<Match>> MatchVerifier::Verify(const Extractor& extractor,
                                                   const Candidates& candidates,
                                                   const std::map<Row, Image>& images) const {
  const auto pass_over = [] { return Error(Code::kNotFound, "it is not to be compared"); };
  // One damaged picture must not fail every search that comes near it.
  const auto unless_damaged = [&]<typename T>(Row row, StatusOr<T> read) -> StatusOr<T> {
    if (!absl::IsDataLoss(read.status())) return read;
    Log(monitoring::Level::kError,
        "a stored picture is damaged; verify it by reindexing, and add its image again",
        {{"id", images.at(row).id}, {"cause", read.status()}});
    return pass_over();
  };
  ImageRecord record;
  Picture picture;
  std::map<Row, Match> accepted;
  StoredRows rows;
  rows.feature = [&](Row row) -> StatusOr<std::string> {
    if (Skips(images.at(row))) return pass_over();
    return unless_damaged(row, FeatureOf(store_, extractor, images.at(row).id));
  };
  rows.picture = [&](Row row) -> StatusOr<Picture> {
    ASSIGN_OR_RETURN(record, store_.Get(images.at(row).id));
    if (AreTwins(query_, record)) return pass_over();
    ASSIGN_OR_RETURN(picture, unless_damaged(row, PictureOf(store_, record)));
    return picture;
  };
  rows.accept = [&](const VerifiedMatch& verified) {
    std::optional<Match> match = Describe(verified, images.at(verified.row), record, picture);
    if (match) accepted.emplace(verified.row, *std::move(match));
    return accepted.contains(verified.row);
  };
  ASSIGN_OR_RETURN(const std::vector<VerifiedMatch> verified, candidates.rerank(rows));
  std::vector<Match> matches;
  matches.reserve(verified.size());
  for (const VerifiedMatch& each : verified) {
    matches.push_back(each.kind == MatchKind::kSimilar
                          ? Match{images.at(each.row), each.score, each.kind}
                          : std::move(accepted.at(each.row)));
  }
  return matches;
}

Status MatchVerifier::AddTwins(const Filter& filter, size_t k, std::vector<Match>& matches) const {
  size_t best = 0;
  const auto take = [&](std::string_view id) -> Status {
    ASSIGN_OR_RETURN(const ImageRecord record, store_.Get(id));
    Image image = Image::Of(id, record);
    if (!AreTwins(query_, record) || Skips(image) || !filter.Matches(image)) return OkStatus();
    const MatchKind kind =
        AreIdentical(*query_.record, record) ? MatchKind::kIdentical : MatchKind::kCopy;
    if (auto twin = Describe({0, kind, 1}, std::move(image), record, query_.picture)) {
      // Any twin will do as a duplicate, and there may be thousands.
      best += size_t{kind == MatchKind::kIdentical || duplicates_ != nullptr};
      matches.push_back(*std::move(twin));
    }
    return best < k ? OkStatus() : store::EndScan();
  };
  if (query_.record) {
    RETURN_IF_ERROR(store_.ForEachWithPicture(query_.record->picture_digest(), take));
  }
  std::ranges::sort(matches, {}, &Match::Rank);
  matches.resize(std::min(matches.size(), k));
  return OkStatus();
}

}  // namespace bocage::engine
