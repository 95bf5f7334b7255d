#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/audit/checks.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

int CountIn(const std::map<Subset, int>& counts, std::initializer_list<Subset> subsets) {
  int total = 0;
  for (const Subset subset : subsets) total += counts.contains(subset) ? counts.at(subset) : 0;
  return total;
}

int CountToLearnFrom(const std::map<Subset, int>& counts) {
  return CountIn(counts, {Subset::kNone, Subset::kTraining});
}

int CountHeldOut(const std::map<Subset, int>& counts) {
  return CountIn(counts, {Subset::kValidation, Subset::kTest});
}

}  // namespace

StatusOr<v1::Estimate> CheckLabels(const StoredSet& set, AuditReport& report, Output& output) {
  const auto skip = [&](const std::string& why) {
    report.unchecked[Fault::kWrongLabel] = why;
    return v1::Estimate();
  };
  if (report.has_boxes)
    return skip("`bocage evaluate --report` shows the boxes that a model disputes");
  if (report.classes.empty()) return skip("there are no labels");
  // All sets are trained on, so that the test set's labels are checked too.
  const StatusOr<v1::TrainingRun> run = set.client.StartRun({}, {}, {}, /*no_detector=*/true);
  if (absl::IsFailedPrecondition(run.status()) || absl::IsInvalidArgument(run.status()))
    return skip(MessageOf(run.status()));
  RETURN_IF_ERROR(run.status());
  ASSIGN_OR_RETURN(const v1::Model model, FollowRun(set.client, run->name(), output));
  if (!model.has_estimate()) return skip("there are too few images to hold any out");

  const v1::Estimate& estimate = model.estimate();
  report.notes.push_back(fmt::format(
      "The labels were checked, each by a model that had not seen its picture. Of {}, it agrees "
      "with {}.",
      Count(estimate.image_count(), "picture"), Percent(estimate.accuracy())));
  const std::set<const ImageFile*> reported = report.ImagesWith({Fault::kTwoLabels});
  for (const v1::Suspect& suspect : estimate.suspects()) {
    const ImageFile* file = set.by_id.at(suspect.image_id());
    if (reported.contains(file)) continue;
    report.findings[Fault::kWrongLabel].push_back(
        {.images = {{file, fmt::format("looks like {}, {} sure", suspect.answer(),
                                       Percent(suspect.confidence()))}}});
  }
  return estimate;
}

void CheckClasses(const v1::Estimate& estimate, AuditReport& report) {
  constexpr int kMinExamples = 10;
  constexpr int kMaxImbalance = 10;
  if (report.classes.empty()) {
    report.unchecked[Fault::kThinClass] = "there are no labels";
    return;
  }
  std::vector<int> sizes;
  bool has_held_out = false;
  for (const auto& [label, counts] : report.classes) {
    sizes.push_back(CountToLearnFrom(counts));
    has_held_out |= CountHeldOut(counts) > 0;
  }
  std::ranges::sort(sizes);
  const int median = sizes[sizes.size() / 2];
  const bool has_training = sizes.back() > 0;
  const auto& few_groups = estimate.labels_with_few_groups();
  for (const auto& [label, counts] : report.classes) {
    const int size = has_training ? CountToLearnFrom(counts) : CountHeldOut(counts);
    const std::string examples =
        (report.has_boxes ? Count(size, "box", "boxes") : Count(size, "image")) +
        (has_training && has_held_out ? " to train on" : "");
    std::vector<std::string> reasons;
    if (size < kMinExamples) {
      reasons.push_back(examples);
    } else if (size * kMaxImbalance < median) {
      reasons.push_back(fmt::format("{}, where the median class has {}", examples, median));
    } else if (std::ranges::count(few_groups, label) > 0) {
      reasons.emplace_back("its images are shots of too few separate scenes");
    }
    if (has_held_out && CountHeldOut(counts) == 0) reasons.emplace_back("none to test on");
    if (reasons.empty()) continue;
    report.findings[Fault::kThinClass].push_back(
        {.label = label, .detail = fmt::format("{}", fmt::join(reasons, "; "))});
  }
}

}  // namespace bocage::cli
