#include "engine/classify.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/base/reason.h"
#include "core/learners/backbone/classifier.h"
#include "engine/search/search.h"
#include "engine/search/training_copies.h"
#include "imaging/draw.h"
#include "imaging/encode.h"

namespace bocage::engine {
namespace {

// Ties go to the earlier class.
std::vector<int> Likeliest(const std::vector<float>& confidences, size_t top) {
  std::vector<int> classes(std::min(top, confidences.size()));
  const auto rank = [&](int label) { return std::pair(-confidences[label], label); };
  std::ranges::partial_sort_copy(std::views::iota(0, static_cast<int>(confidences.size())), classes,
                                 {}, rank, rank);
  return classes;
}

void Decide(const ClassifyOptions& options, Classification& answer) {
  const bool is_unfamiliar = IsUnfamiliar(answer.familiarity, options.strictness);
  answer.unsure = !is_unfamiliar && answer.top.front().confidence < options.min_confidence;
  answer.unknown = is_unfamiliar || answer.unsure;
}

// Leaves the decoded file in `image`.
StatusOr<Classification> ClassifyByModel(const NamedModel& named, std::string_view file,
                                         const ClassifyOptions& options,
                                         imaging::DecodedImage& image) {
  ASSIGN_OR_RETURN(image, imaging::DecodeUnshrunk(file));
  const Forest& forest = named.model.forest();
  if (!forest.shrinks_pictures()) imaging::ShrinkToPictureSide(image);
  const Picture fitted = named.Fit(image.picture);
  Prediction prediction = forest.Classify(fitted);
  const auto* second_opinion = named.model.Find<backbone::Classifier>();
  std::optional<FeatureMap> map;
  if (second_opinion != nullptr && second_opinion->IsNeeded(prediction)) {
    ASSIGN_OR_RETURN(map, named.backbone->Map(image.picture));
    ASSIGN_OR_RETURN(prediction, second_opinion->Join(prediction, *map));
  }
  const std::vector<int> top = Likeliest(prediction.confidences, options.top);
  Classification answer{.familiarity = prediction.familiarity};
  for (const int label : top)
    answer.top.push_back({named.model.labels[label], prediction.confidences[label]});
  Decide(options, answer);
  if (options.check_trained_on || options.check_copies || options.explain)
    imaging::ShrinkToPictureSide(image);
  image.detail = {};  // The caller may hold many images.
  if ((options.check_trained_on || options.check_copies) && !named.trained_on.empty()) {
    answer.trained_on = named.trained_on.contains(DigestOf(image.picture));
  }
  if (options.explain) {
    Evidence evidence = forest.Explain(fitted, top.front());
    if (map) second_opinion->Explain(*map, top.front(), evidence);
    answer.explanation = imaging::EncodePng(imaging::DrawEvidence(image.picture, evidence));
  }
  return answer;
}

// Holds all of the files' pictures at once.
Status ClassifyAndFindCopies(Collection& collection, const NamedModel& named,
                             std::span<const std::string_view> files,
                             const ClassifyOptions& options,
                             std::span<StatusOr<Classification>> answers,
                             const Cancelled& cancelled) {
  std::vector<imaging::DecodedImage> images(files.size());
  RETURN_IF_ERROR(collection.ForEach(
      files.size(),
      [&](int i) { answers[i] = ClassifyByModel(named, files[i], options, images[i]); },
      cancelled));
  std::vector<Query> queries;
  std::vector<Classification*> asking;
  for (size_t i = 0; i < files.size(); ++i) {
    if (!answers[i].ok() || answers[i]->trained_on.value_or(true)) continue;
    queries.push_back({.content = files[i], .decoded = &images[i]});
    asking.push_back(&*answers[i]);
  }
  if (queries.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const auto ids, FindTrainingCopies(collection, named, queries, cancelled));
  for (size_t i = 0; i < ids.size(); ++i) asking[i]->copy_of = ids[i];
  return OkStatus();
}

StatusOr<Answers<Classification>> ClassifyByNearest(Collection& collection,
                                                    std::span<const std::string_view> files,
                                                    const SignatureMeasure& measure,
                                                    const ClassifyOptions& options,
                                                    const Cancelled& cancelled) {
  std::vector<Query> queries;
  for (const std::string_view file : files) queries.push_back({file});
  ASSIGN_OR_RETURN(const auto found, Search(collection, queries,
                                            {.feature = kSignatureFeature,
                                             .measure = measure,
                                             .k = options.top,
                                             .one_per_label = true},
                                            cancelled));
  Answers<Classification> answers;
  for (const StatusOr<SearchResult>& result : found.items) {
    if (!result.ok()) {
      answers.items.emplace_back(result.status());
      continue;
    }
    if (result->matches.empty()) {
      return Error(reason::kTooFewLabelledImages, "the collection '{}' has no labelled image",
                   collection.name());
    }
    Classification answer{.familiarity = result->query_is_blank ? 0.0F : 1.0F};
    for (const Match& match : result->matches)
      answer.top.push_back({match.image.label, match.score});
    Decide(options, answer);
    answers.items.emplace_back(std::move(answer));
  }
  return answers;
}

}  // namespace

StatusOr<Answers<Classification>> Classify(Collection& collection,
                                           std::span<const std::string_view> files,
                                           const ClassifyOptions& options,
                                           const Cancelled& cancelled) {
  if (options.nearest_signature) {
    if (options.explain) return Error(Code::kInvalidArgument, "options.explain needs a model");
    return ClassifyByNearest(collection, files, *options.nearest_signature, options, cancelled);
  }
  ASSIGN_OR_RETURN(const auto active, collection.models().ActiveClassifier(cancelled));
  Answers<Classification> answers{active->name,
                                  std::vector<StatusOr<Classification>>(files.size())};
  if (!options.check_copies) {
    const auto classify = [&](int i) {
      imaging::DecodedImage image;
      answers.items[i] = ClassifyByModel(*active, files[i], options, image);
    };
    RETURN_IF_ERROR(collection.ForEach(files.size(), classify, cancelled));
    return answers;
  }
  constexpr size_t kPicturesHeld = 128;
  for (size_t first = 0; first < files.size(); first += kPicturesHeld) {
    const size_t count = std::min(kPicturesHeld, files.size() - first);
    RETURN_IF_ERROR(ClassifyAndFindCopies(collection, *active, files.subspan(first, count), options,
                                          std::span(answers.items).subspan(first, count),
                                          cancelled));
  }
  return answers;
}

}  // namespace bocage::engine
