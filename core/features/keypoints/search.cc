// Finds the stored pictures that are copies of a query, or show the same thing.

#include <algorithm>
#include <optional>
#include <queue>
#include <tuple>
#include <unordered_set>

#include "core/features/keypoints/colour_distance.h"
#include "core/features/keypoints/geometric_verification.h"
#include "core/features/keypoints/index.h"
#include "core/features/keypoints/pixel_verification.h"

namespace bocage::keypoints {
namespace {

// A search stops after this many rejected candidates, plus one for each match that it has found.
constexpr size_t kMaxRejections = 8;
// A match that the caller refuses took longer, and leaves less hope for those with fewer votes.
constexpr size_t kRejectionsPerRefusal = 3;
// Votes predict the score only roughly, so more than a small k are verified.
constexpr size_t kMinVerified = 10;

// Amounts of evidence. Unrelated photos reach 3 or 4; those with like lettering or frames, 20.
constexpr double kMinForCopy = 2;
constexpr double kMinForGuess = 4;
constexpr double kMinForPartialCopy = 6;
constexpr double kMinForSame = 8;
constexpr double kCertain = 40;
// Short of certainty, the evidence times the number of cells that look alike must reach this.
constexpr double kMinSupport = 200;
// A guess has less support, or this many times the votes of the usual chance candidate.
constexpr double kMinSupportOfGuess = 60;
constexpr double kMinVotesOfGuess = 3;
constexpr double kMinChanceVotes = 0.25;

// A queue of candidates by falling score. The query's points that voted for a candidate weigh less
// once it has been tried, so that many pictures of one caption or one thing cannot crowd out
// another.
class CandidateQueue {
 public:
  CandidateQueue(std::span<const Candidate> candidates, size_t points)
      : candidates_(candidates), weights_(points, 1) {
    for (size_t i = 0; i < candidates_.size(); ++i) queue_.push(EntryOf(i));
  }

  // Null when none is left.
  const Candidate* Next() {
    // Weights only fall, so the top entry is the best if its weight is up to date.
    while (!queue_.empty()) {
      const Entry entry = queue_.top();
      queue_.pop();
      const Entry current = EntryOf(entry.candidate);
      if (current.weight == entry.weight) return &candidates_[entry.candidate];
      queue_.push(current);
    }
    return nullptr;
  }

  void Discount(const Candidate& tried, double factor) {
    for (const uint16_t point : tried.hypothesis.points) weights_[point] *= factor;
  }

 private:
  struct Entry {
    double weight;
    size_t candidate;

    bool operator<(const Entry& other) const {
      return std::tie(weight, other.candidate) < std::tie(other.weight, candidate);
    }
  };

  Entry EntryOf(size_t candidate) const {
    const Hypothesis& hypothesis = candidates_[candidate].hypothesis;
    double sum = 0;
    for (const uint16_t point : hypothesis.points) sum += weights_[point];
    return {hypothesis.score * sum / static_cast<double>(hypothesis.points.size()), candidate};
  }

  std::span<const Candidate> candidates_;
  std::vector<double> weights_;
  std::priority_queue<Entry> queue_;
};

// One query's way from candidates to matches.
class Verifier {
 public:
  Verifier(const IndexQuery& query, QueryPoints points, std::vector<Candidate> candidates)
      : picture_(query.picture),
        loosest_(query.loosest),
        k_(query.k),
        points_(std::move(points)),
        candidates_(std::move(candidates)) {}

  StatusOr<std::vector<VerifiedMatch>> Run(const StoredRows& rows) const {
    const GuidedMatcher matcher(points_);
    const Picture grey = ToGrey(picture_);
    CandidateQueue queue(candidates_, points_.points.size());
    std::vector<VerifiedMatch> matches;
    std::optional<VerifiedMatch> guess;
    std::unordered_set<Row> settled;  // A picture may be a candidate more than once.
    size_t rejections = 0;
    const size_t wanted =
        std::max(k_, loosest_ == MatchKind::kCopy ? kMinVerified / 2 : kMinVerified);
    while (matches.size() < wanted && rejections < kMaxRejections + matches.size()) {
      const Candidate* candidate = queue.Next();
      if (candidate == nullptr) break;
      if (settled.contains(candidate->row)) continue;
      StatusOr<std::optional<VerifiedMatch>> tried = Verify(*candidate, matcher, grey, rows);
      if (absl::IsNotFound(tried.status())) continue;
      ASSIGN_OR_RETURN(std::optional<VerifiedMatch> match, std::move(tried));
      const bool is_verified = match && match->kind != MatchKind::kSimilar;
      if (is_verified) settled.insert(match->row);
      if (is_verified && rows.accept(*match)) {
        matches.push_back(*std::move(match));
        queue.Discount(*candidate, 0.8);
        continue;
      }
      rejections += is_verified ? kRejectionsPerRefusal : 1;
      queue.Discount(*candidate, 0.5);
      if (match && !is_verified && (!guess || match->score > guess->score)) guess = match;
    }
    if (matches.empty() && guess && loosest_ == MatchKind::kSimilar) return std::vector{*guess};
    KeepBest(matches);
    return matches;
  }

 private:
  // Fails with NOT_FOUND if the row is to be passed over.
  StatusOr<std::optional<VerifiedMatch>> Verify(const Candidate& candidate,
                                                const GuidedMatcher& matcher, const Picture& grey,
                                                const StoredRows& rows) const {
    ASSIGN_OR_RETURN(const std::string bytes, rows.feature(candidate.row));
    ASSIGN_OR_RETURN(const Keypoints keypoints, Decode<Keypoints>(bytes, "stored feature"));
    const Geometry geometry =
        matcher.Verify(keypoints, candidate.hypothesis, loosest_ == MatchKind::kCopy);
    if (geometry.evidence < kMinForCopy) return std::nullopt;
    const Homography back = geometry.map.Inverse();
    // Any grid or plain shape is a crop of another, so with little evidence the frames must agree.
    const double min_share = geometry.evidence < kMinForPartialCopy ? 0.9 : 0;
    const std::optional<Homography> copy_map =
        AsCopyMap(points_.size, back, keypoints.size(), min_share);
    // Only a copy can be mirrored.
    const bool may_be_same = loosest_ > MatchKind::kCopy && !candidate.hypothesis.mirrored &&
                             geometry.evidence >= kMinForGuess && geometry.IsViewOfPlane();
    if (!may_be_same && !copy_map) return std::nullopt;

    ASSIGN_OR_RETURN(const Picture stored, rows.picture(candidate.row));
    const Picture stored_grey = ToGrey(stored);
    const Homography to_stored = Homography::Resizing(keypoints.size(), SizeOf(stored));
    const Homography from_query = Homography::Resizing(SizeOf(grey), points_.size);
    VerifiedMatch match{candidate.row, MatchKind::kCopy, 0, to_stored * back * from_query};
    const Homography to_query = from_query.Inverse();
    for (const Correspondence& pair : geometry.inliers) {
      match.points.push_back({to_stored(pair.stored), to_query(pair.query)});
    }
    const std::optional<PixelMatch> copy =
        copy_map ? VerifyPixels(grey, to_stored * *copy_map * from_query, stored_grey)
                 : std::nullopt;
    if (!copy) {
      if (!may_be_same) return std::nullopt;
      const std::optional<MatchKind> kind =
          KindOf(candidate, geometry.evidence, grey, match.map, stored_grey);
      if (!kind) return std::nullopt;
      match.kind = *kind;
    }
    const double colour =
        ColourDistance(stored, match.map.Inverse(), picture_) / kUsualColourDistance;
    if (copy) {
      match.map = copy->map;
      match.score = static_cast<float>(copy->score * (0.8 + 0.2 / (1 + colour * colour / 8)));
      return match;
    }
    const double strength = geometry.evidence / (0.25 + colour * colour);
    match.score = static_cast<float>(strength / (strength + kCertain));
    return match;
  }

  // The same thing, or a guess that is only called similar, or neither.
  std::optional<MatchKind> KindOf(const Candidate& candidate, double evidence, const Picture& grey,
                                  const Homography& map, const Picture& stored_grey) const {
    if (evidence >= kCertain) return MatchKind::kSame;
    const double support = evidence * static_cast<double>(CountAlikeCells(grey, map, stored_grey));
    if (evidence >= kMinForSame && support >= kMinSupport) return MatchKind::kSame;
    const double chance =
        candidates_.size() > kMaxRejections ? candidates_[kMaxRejections].hypothesis.score : 0;
    const bool stands_out =
        candidate.hypothesis.score > kMinVotesOfGuess * std::max(chance, kMinChanceVotes);
    if (stands_out || support >= kMinSupportOfGuess) return MatchKind::kSimilar;
    return std::nullopt;
  }

  // Sorts the matches. If some must go, the best for each part of the query stays longest.
  void KeepBest(std::vector<VerifiedMatch>& matches) const {
    std::ranges::stable_sort(matches, {}, [](const VerifiedMatch& match) {
      return std::pair(match.kind, -match.score);
    });
    if (matches.size() <= k_) return;
    std::vector<Box> parts;
    std::vector<bool> is_first;
    for (const VerifiedMatch& match : matches) {
      const Box part = BoundsOfPoints(match);
      const auto overlaps = [&](const Box& other) {
        return IntersectionOverSmaller(part, other) > 0.5F;
      };
      is_first.push_back(std::ranges::none_of(parts, overlaps));
      if (is_first.back()) parts.push_back(part);
    }
    for (size_t i = matches.size(); i-- > 0 && matches.size() > k_;) {
      if (!is_first[i]) matches.erase(matches.begin() + static_cast<ptrdiff_t>(i));
    }
    matches.resize(k_);
  }

  static Box BoundsOfPoints(const VerifiedMatch& match) {
    const auto [left, right] =
        std::ranges::minmax(match.points, {}, [](const PointPair& p) { return p.query.real(); });
    const auto [top, bottom] =
        std::ranges::minmax(match.points, {}, [](const PointPair& p) { return p.query.imag(); });
    return Box::Between(static_cast<float>(left.query.real()), static_cast<float>(top.query.imag()),
                        static_cast<float>(right.query.real()),
                        static_cast<float>(bottom.query.imag()));
  }

  const Picture& picture_;
  MatchKind loosest_;
  size_t k_;
  QueryPoints points_;
  std::vector<Candidate> candidates_;
};

}  // namespace

StatusOr<Candidates> Index::Find(const IndexQuery& query) const {
  QueryPoints points;
  if (query.stored.empty()) {
    points = QueryPoints::Of(query.picture);
  } else {
    ASSIGN_OR_RETURN(const Keypoints stored, query.Get<Keypoints>());
    points = QueryPoints::Of(stored);
  }
  std::vector<Candidate> candidates = Lookup(
      points,
      {std::max<size_t>(query.k, kMinVerified), query.loosest <= MatchKind::kCopy, query.filter});
  Candidates found;
  for (const Candidate& candidate : candidates) found.rows.push_back({candidate.row, 0});
  found.rerank = [verifier = Verifier(query, std::move(points), std::move(candidates))](
                     const StoredRows& rows) { return verifier.Run(rows); };
  return found;
}

}  // namespace bocage::keypoints
