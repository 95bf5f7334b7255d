#include "engine/check.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/base/digest.h"
#include "core/features/backbone/extractor.h"
#include "core/features/embedding/extractor.h"
#include "core/features/signature/costs.h"
#include "core/learning/model.h"
#include "engine/image.h"
#include "engine/training/stored_run.h"
#include "imaging/encode.h"
#include "store/check.h"

namespace bocage::engine {
namespace {

constexpr std::array kFeaturesInFormatOne = {kSimilarFeature, kKeypointsFeature, kSignatureFeature};

class Reporter final : public store::CheckVisitor {
 public:
  using Send = std::function<Status(const CheckProgress&)>;

  explicit Reporter(const Send& send) : send_(send) {}

  Status CheckPicture(std::string_view digest, std::string_view bytes) override {
    ASSIGN_OR_RETURN(const Picture picture, imaging::UnpackPicture(bytes));
    // A large picture is kept as a JPEG, which has not the very pixels that its digest is of.
    const bool is_exact = bytes.ends_with(Encode(picture));
    if (!is_exact || DigestOf(picture) == digest) return OkStatus();
    return Error(Code::kDataLoss, "its picture does not match its digest");
  }

  // One of another version, or that the collection or the image has yet to be given, is only
  // outdated.
  Status CheckFeatures(const storage::v1::CollectionRecord& collection,
                       const store::ImageStore& images, std::string_view id) override {
    ASSIGN_OR_RETURN(const ImageRecord record, images.Get(id));
    for (const Extractor& extractor : Extractors()) {
      const bool is_expected =
          !record.unindexed() && (collection.feature_versions().contains(extractor.name) ||
                                  std::ranges::count(kFeaturesInFormatOne, extractor.name) > 0);
      if (!is_expected && !images.GetFeature(extractor.name, id).ok()) continue;
      ASSIGN_OR_RETURN(const store::StoredFeature stored, images.GetFeature(extractor.name, id));
      if (stored.version == extractor.version) RETURN_IF_ERROR(extractor.check(stored.bytes));
      if (const auto given = collection.feature_versions().find(extractor.name);
          given != collection.feature_versions().end() && given->second == extractor.version &&
          stored.version < given->second) {
        return Error(Code::kDataLoss, "its stored feature '{}' has lost its version",
                     extractor.name);
      }
    }
    if (const auto by_backbone = images.GetFeature(kBackboneFeature, id); by_backbone.ok())
      RETURN_IF_ERROR(CheckBackboneFeature(by_backbone->bytes));
    const StatusOr<store::StoredFeature> embedding = images.GetFeature(kEmbeddingFeature, id);
    return embedding.ok() ? CheckEmbedding(embedding->bytes) : OkStatus();
  }

  Status CheckCosts(std::string_view bytes) override {
    return Decode<Costs>(bytes, "stored table of costs").status();
  }

  Status CheckModel(const store::ModelRecord& description, std::string_view bytes) override {
    RETURN_IF_ERROR(Model::Parse(bytes).status());
    if (Fingerprint(bytes) == description.fingerprint()) return OkStatus();
    return Error(Code::kDataLoss, "its forest does not match its fingerprint");
  }

  Status CheckResults(const store::RunInput& input, const TaskResults& results) override {
    return CheckStoredResults(input, results);
  }

  Status Report(Item item, std::string_view collection, std::string_view subject,
                const Status& verdict) override {
    constexpr int kItemsPerMessage = 200;
    report_.images += int{item == Item::kImage};
    report_.models += int{item == Item::kModel};
    report_.runs += int{item == Item::kRun};
    if (!verdict.ok())
      report_.damage.push_back({std::string(collection), std::string(subject), MessageOf(verdict)});
    return ++heard_ % kItemsPerMessage == 0 ? Flush() : OkStatus();
  }

  Status Flush() {
    RETURN_IF_ERROR(send_(report_));
    report_.damage.clear();
    return OkStatus();
  }

 private:
  const Send& send_;
  CheckProgress report_;
  int64_t heard_ = 0;
};

}  // namespace

Status CheckDatabase(const store::Database& database,
                     const std::function<Status(const CheckProgress&)>& report) {
  using Item = store::CheckVisitor::Item;
  Reporter reporter(report);
  RETURN_IF_ERROR(reporter.Report(Item::kOther, "", "a file", database.VerifyFiles()));
  RETURN_IF_ERROR(reporter.Report(Item::kOther, "", "the position", database.position().status()));
  RETURN_IF_ERROR(store::CheckContents(database.Snapshot(), reporter));
  return reporter.Flush();
}

}  // namespace bocage::engine
