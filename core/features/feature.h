// A feature is what search keeps of a picture. To add one, give it a folder in core/features, and a
// line in core/features/built_in.cc.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/features/rows.h"
#include "core/image/homography.h"
#include "core/image/picture.h"

namespace bocage {

// Closest first.
enum class MatchKind : uint8_t { kIdentical, kCopy, kSame, kSimilar, kUnexamined };

// One point of a thing, in two pictures.
struct PointPair {
  Position stored;
  Position query;

  bool operator==(const PointPair&) const = default;
};

// A candidate that was compared with the query in full. Places are in the two pictures' pixels.
struct VerifiedMatch {
  Row row;
  MatchKind kind;  // kSimilar for a guess: it may show the same thing, but nothing proves that.
  float score;     // From 0 to 1, among those of its kind. An uncropped, unedited copy gets 1.
  Homography map;  // From the query to the stored picture; affine for a copy.
  std::vector<PointPair> points;

  bool operator==(const VerifiedMatch&) const = default;
};

struct IndexQuery {
  // The query's feature: the stored one if it has one, which was made before its picture was
  // packed.
  template <typename Value>
  StatusOr<Value> Get() const {
    return stored.empty() ? Value::Of(picture) : Decode<Value>(stored, "stored feature");
  }

  const Picture& picture;
  std::string_view stored;
  int k;
  RowFilter filter;
  MatchKind loosest = MatchKind::kCopy;  // Of the matches that reranking is to give.
};

// What reranking may ask about candidates. NOT_FOUND passes over a row, such as one deleted since.
struct StoredRows {
  std::function<StatusOr<std::string>(Row)> feature;
  std::function<StatusOr<Picture>(Row)> picture;
  // Whether the caller wants a match. Its picture is the last that was asked for.
  std::function<bool(const VerifiedMatch&)> accept = [](const VerifiedMatch&) { return true; };
};

struct Candidates {
  std::vector<ScoredRow> rows;  // In any order. They include the best k.
  // If set, picks and scores the matches among the rows. It does not use the index, which may
  // change while it runs, but it does use the query's picture.
  std::function<StatusOr<std::vector<VerifiedMatch>>(const StoredRows&)> rerank;
};

// One feature of a collection's images, in memory. Any number of threads may search while none
// makes a change. An answer must not depend on which rows the images have; see RowFilter::Rank.
class FeatureIndex {
 public:
  virtual ~FeatureIndex() = default;

  // Adds or replaces a row. Fails, and changes nothing, if the bytes are damaged.
  virtual Status Load(Row row, std::string_view bytes) = 0;
  // Does nothing if the row is absent.
  virtual void Erase(Row row) = 0;
  // An index may put off work that only a search needs, and do it in steps of some milliseconds.
  virtual bool IsSettled() const { return true; }
  virtual void SettleSome() {}
  virtual StatusOr<Candidates> Find(const IndexQuery& query) const = 0;
};

// The base of an index of features of one type, which has Of(picture), Write and Read.
template <typename T>
class TypedIndex : public FeatureIndex {
 public:
  using Value = T;

  virtual void Put(Row row, const Value& value) = 0;

  Status Load(Row row, std::string_view bytes) final {
    ASSIGN_OR_RETURN(const Value value, Decode<Value>(bytes, "stored feature"));
    Put(row, value);
    return OkStatus();
  }
};

struct Extractor {
  // `version` is raised whenever a picture's bytes would change. Stored features of another
  // version are then computed again.
  template <typename Index>
  static Extractor For(std::string name, uint32_t version, bool preload) {
    using Value = typename Index::Value;
    return {std::move(name),
            version,
            preload,
            [](const Picture& picture) { return Encode(Value::Of(picture)); },
            [](std::string_view bytes) { return Decode<Value>(bytes, "stored feature").status(); },
            [] { return std::make_unique<Index>(); }};
  }

  std::string name;  // With no slash.
  uint32_t version;
  bool preload;  // A replica loads the index before it says that it is ready.
  std::function<std::string(const Picture&)> extract;
  std::function<Status(std::string_view bytes)> check;
  std::function<std::unique_ptr<FeatureIndex>()> make_index;
};

inline constexpr const char* kSimilarFeature = "similar";
inline constexpr const char* kKeypointsFeature = "keypoints";
inline constexpr const char* kSignatureFeature = "signature";

// The registry, of the features that every image gets. Register only before main() starts.
std::span<const Extractor> Extractors();
bool RegisterExtractor(Extractor extractor);
// Null if there is none.
const Extractor* FindExtractor(std::string_view name);

}  // namespace bocage
