#include "store/check.h"

#include <absl/strings/escaping.h>
#include <set>

#include <utility>

#include "core/base/digest.h"
#include "store/collection_store.h"
#include "store/dismissal_store.h"
#include "store/image_counts.h"
#include "store/keys.h"
#include "store/model_store.h"
#include "store/records.h"

namespace bocage::store {
namespace {

using storage::v1::CollectionRecord;
using Item = CheckVisitor::Item;

constexpr size_t kPictureDigestBytes = 32;

Status Expect(bool sound, std::string_view otherwise) {
  return sound ? OkStatus() : Error(Code::kDataLoss, "{}", otherwise);
}

// One key and its value, whose checks each look at what it refers to.
class EntryCheck {
 public:
  EntryCheck(const View& database, CheckVisitor& visitor, std::string_view key,
             std::string_view value)
      : database_(database),
        visitor_(visitor),
        key_(key),
        collection_(key.substr(1, key.find('/') - 1)),
        rest_(key.substr(key.find('/') + 1)),
        number_(ParseNumberInKey(rest_.substr(0, NumberInKey(0).size()))),
        value_(value) {}

  Status Run() {
    if (key_ == kFormatKey || key_ == kPositionKey) return OkStatus();
    if (key_.find('/') == std::string_view::npos) return Unknown();
    switch (static_cast<Table>(key_.front())) {
      case Table::kCollections:
        return Tell(Item::kOther, "its record", CheckCollection());
      case Table::kImages:
        return Tell(Item::kImage, Image(rest_), CheckImage());
      case Table::kSignatures:
      case Table::kDescriptors:
      case Table::kKeypoints:
      case Table::kEmbeddings:
      case Table::kFeatures:
        return CheckOwner(ImageIdInKey(key_.front(), rest_).value_or(""));
      case Table::kCounts:
        return Tell(Item::kOther, "its counts", CheckCounts());
      case Table::kCosts:
        return Tell(Item::kOther, "the learned costs", visitor_.CheckCosts(value_));
      case Table::kDismissals:
        return Tell(Item::kOther, "a dismissed pair", CheckDismissal());
      case Table::kPictures:
        return Tell(Item::kOther, "picture " + absl::BytesToHexString(std::string(rest_)),
                    CheckPicture());
      case Table::kPictureUses:
        if (rest_.size() <= kPictureDigestBytes) break;
        return Tell(Item::kOther, Image(rest_.substr(kPictureDigestBytes)), CheckUse());
      case Table::kPicturesLeft:
        return OkStatus();
      case Table::kBackbones:
        return Tell(Item::kOther, "a backbone", Require(Table::kBackboneBytes, rest_, "its file"));
      case Table::kBackboneBytes:
        return Tell(Item::kOther, "a backbone",
                    Expect(Fingerprint(value_) == rest_, "it does not match its digest"));
      case Table::kModels:
        return Tell(Item::kModel, Numbered("model"), CheckModel());
      case Table::kModelBytes:
        return Tell(Item::kOther, Numbered("model"), Require(Table::kModels, rest_, "its record"));
      case Table::kModelOrigins:
        return Tell(Item::kOther, Numbered("model"), CheckOrigin());
      case Table::kRuns:
        return Tell(Item::kRun, Numbered("run"), CheckRun());
      case Table::kOpenRuns:
        return Tell(Item::kOther, Numbered("run"), CheckOpenRun());
      case Table::kRunInputs:
        return Tell(Item::kOther, Numbered("run"),
                    Require(Table::kOpenRuns, rest_, "its mark as unfinished"));
      case Table::kTaskResults:
        return Tell(Item::kOther, Numbered("run"),
                    Require(Table::kRuns, NumberInKey(number_), "its record"));
    }
    return Unknown();
  }

 private:
  static std::string Image(std::string_view id) { return fmt::format("image {}", id); }
  std::string Numbered(std::string_view kind) const { return fmt::format("{} {}", kind, number_); }

  Status Tell(Item item, std::string_view subject, const Status& verdict) {
    return visitor_.Report(item, collection_, subject, verdict);
  }

  Status Unknown() {
    return visitor_.Report(Item::kOther, "", "key " + absl::CHexEscape(std::string(key_)),
                           Expect(false, "the format has no such key"));
  }

  StatusOr<std::string> Get(Table table, std::string_view rest, std::string_view what) const {
    return GetExisting(database_, Key(table, collection_, rest), what);
  }

  Status Require(Table table, std::string_view rest, std::string_view what) const {
    return Get(table, rest, what).status();
  }

  Status CheckCollection() const {
    ASSIGN_OR_RETURN(const auto record, ParseRecord<CollectionRecord>(value_));
    for (const int model : record.activations()) {
      RETURN_IF_ERROR(Require(Table::kModels, NumberInKey(model), fmt::format("model {}", model)));
    }
    return RequireBackboneOf(record);
  }

  Status RequireBackboneOf(const auto& record) const {
    if (!record.has_backbone()) return OkStatus();
    return Require(Table::kBackbones, record.backbone().digest(), "its backbone");
  }

  Status CheckImage() {
    ASSIGN_OR_RETURN(const auto record, ParseRecord<ImageRecord>(value_));
    for (const std::string& digest : std::set{record.picture_digest(), SceneDigest(record)}) {
      RETURN_IF_ERROR(
          Require(Table::kPictureUses, digest + std::string(rest_), "its claim on its picture"));
      ASSIGN_OR_RETURN(const std::string picture, Get(Table::kPictures, digest, "its picture"));
      RETURN_IF_ERROR(visitor_.CheckPicture(digest, picture));
    }
    // One that cannot be read is reported by itself.
    const auto collection = GetCollection(database_, collection_).value_or(CollectionRecord());
    return visitor_.CheckFeatures(collection, ImageStore(database_, collection_), rest_);
  }

  // A feature's bytes are checked with its image.
  Status CheckOwner(std::string_view id) {
    return Tell(Item::kOther, Image(id), Require(Table::kImages, id, "its record"));
  }

  Status CheckCounts() const {
    if (!rest_.empty()) return Require(Table::kCounts, "", "their total");
    ASSIGN_OR_RETURN(const ImageCounts stored,
                     GetCounts(database_, collection_, /*by_label=*/true));
    // A record that cannot be read is reported by itself.
    return Expect(stored == CountImages(database_, collection_).value_or(stored),
                  "they are not those of its images");
  }

  Status CheckDismissal() const {
    ASSIGN_OR_RETURN(const auto record, ParseRecord<DismissalRecord>(value_));
    return Expect(rest_ == PairKey(record), "it is stored under other files' digests");
  }

  // One that is in use is judged with its images.
  Status CheckPicture() {
    ASSIGN_OR_RETURN(const bool used,
                     database_.HasAny(Key(Table::kPictureUses, collection_, rest_)));
    if (used) return OkStatus();
    RETURN_IF_ERROR(Require(Table::kPicturesLeft, rest_, "the image that uses it"));
    return visitor_.CheckPicture(rest_, value_);
  }

  Status CheckUse() const {
    ASSIGN_OR_RETURN(const std::string bytes,
                     Get(Table::kImages, rest_.substr(kPictureDigestBytes), "its record"));
    ASSIGN_OR_RETURN(const auto record, ParseRecord<ImageRecord>(bytes));
    const std::string_view digest = rest_.substr(0, kPictureDigestBytes);
    return Expect(digest == record.picture_digest() || digest == record.scene_digest(),
                  "it claims a picture that is not its own");
  }

  Status CheckModel() {
    ASSIGN_OR_RETURN(const auto description, ParseRecord<ModelRecord>(value_));
    ASSIGN_OR_RETURN(const auto collection, GetCollection(database_, collection_));
    RETURN_IF_ERROR(Expect(number_ <= collection.last_model(), "its number has not been given"));
    RETURN_IF_ERROR(Expect(!collection.activations().empty(), "no model is active"));
    RETURN_IF_ERROR(RequireBackboneOf(description));
    ASSIGN_OR_RETURN(const std::string bytes, Get(Table::kModelBytes, rest_, "its forest"));
    return visitor_.CheckModel(description, bytes);
  }

  // Results may be lacking: replicas are not sent them, and an extension computes them again.
  Status CheckResults(int run, const RunInput& input) {
    ASSIGN_OR_RETURN(const TaskResults results,
                     RunStore(database_).GetResults({std::string(collection_), run}));
    return visitor_.CheckResults(input, results);
  }

  Status CheckOrigin() {
    ASSIGN_OR_RETURN(const auto origin, ParseRecord<ModelOrigin>(value_));
    RETURN_IF_ERROR(Require(Table::kModels, rest_, "its record"));
    RETURN_IF_ERROR(Require(Table::kRuns, NumberInKey(origin.run()), "its run"));
    return CheckResults(origin.run(), origin.input());
  }

  Status CheckRun() const {
    ASSIGN_OR_RETURN(const auto summary, ParseRecord<RunRecord>(value_));
    ASSIGN_OR_RETURN(const auto collection, GetCollection(database_, collection_));
    RETURN_IF_ERROR(Expect(number_ <= collection.last_run(), "its number has not been given"));
    if (summary.state() != RunRecord::STATE_INTERRUPTED) return OkStatus();
    return Require(Table::kOpenRuns, rest_, "its mark as unfinished");
  }

  Status CheckOpenRun() {
    RETURN_IF_ERROR(Require(Table::kRuns, rest_, "its record"));
    ASSIGN_OR_RETURN(const std::string bytes, Get(Table::kRunInputs, rest_, "its input"));
    ASSIGN_OR_RETURN(const auto input, ParseRecord<RunInput>(bytes));
    for (const auto& example : input.examples()) {
      RETURN_IF_ERROR(Require(Table::kPictures, example.picture(), "one of its pictures"));
    }
    for (const auto& background : input.backgrounds()) {
      RETURN_IF_ERROR(Require(Table::kPictures, background.picture(), "one of its backgrounds"));
    }
    for (const auto& scene : input.scenes()) {
      RETURN_IF_ERROR(Require(Table::kPictures, scene.picture(), "one of its scenes"));
    }
    RETURN_IF_ERROR(RequireBackboneOf(input));
    return CheckResults(number_, input);
  }

  const View& database_;
  CheckVisitor& visitor_;
  const std::string_view key_;
  const std::string_view collection_;
  const std::string_view rest_;
  const int number_;  // If the rest starts with one.
  const std::string_view value_;
};

}  // namespace

Status CheckContents(const View& snapshot, CheckVisitor& visitor) {
  Status last_failure;
  // Table by table, as a scan cannot pass damage.
  for (char letter = 1; letter < '\x7f'; ++letter) {
    const std::string table(1, letter);
    Status heard;
    const Status scanned = snapshot.Scan(table, [&](std::string_view rest, std::string_view value) {
      const std::string key = table + std::string(rest);
      heard = EntryCheck(snapshot, visitor, key, value).Run();
      return heard.ok() ? OkStatus() : EndScan();
    });
    RETURN_IF_ERROR(heard);
    // A damaged block fails the scans of the letters around it too.
    if (scanned.ok() || std::exchange(last_failure, scanned) == scanned) continue;
    RETURN_IF_ERROR(visitor.Report(Item::kOther, "", "a table", scanned));
  }
  return OkStatus();
}

}  // namespace bocage::store
