#include "engine/training/run_input.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "core/base/reason.h"
#include "core/learners/rcnn/learner.h"
#include "core/learning/learner.h"
#include "engine/training/scene_input.h"
#include "engine/training/stored_run.h"

namespace bocage::engine {
namespace {

struct FirstImage {
  std::string id;
  int side;
  bool colour;
};

// A picture's digest, to the first image that has it.
using Pictures = std::map<std::string, FirstImage>;
using Classes = std::map<std::string, Pictures>;

struct Gathered {
  Classes classes;
  Pictures backgrounds;
  SceneCollector scenes;
};

void Take(std::string_view id, const store::ImageRecord& record, Pictures& pictures) {
  pictures.emplace(record.picture_digest(),
                   FirstImage{std::string(id), store::PictureSide(record), record.colour()});
}

Status GatherNamed(const store::ImageStore& images, const TrainingRequest& request, Gathered& all) {
  for (const std::string& id : request.image_ids) {
    ASSIGN_OR_RETURN(const std::optional<store::ImageRecord> record, images.Find(id));
    const bool is_scene = record && record->has_annotation() && !request.no_detector;
    if (!record || (record->label().empty() && !is_scene)) {
      return Error(Code::kInvalidArgument, "image_ids names {}, which {}", id,
                   record ? "has no label" : "is not stored");
    }
    if (is_scene) all.scenes.Take(id, *record);
    if (!record->label().empty()) Take(id, *record, all.classes[record->label()]);
  }
  return OkStatus();
}

StatusOr<Gathered> Gather(const store::ImageStore& images, const TrainingRequest& request) {
  Gathered all;
  for (const std::string& id : request.background_ids) {
    ASSIGN_OR_RETURN(const std::optional<store::ImageRecord> record, images.Find(id));
    if (!record) {
      return Error(Code::kInvalidArgument, "background_ids names {}, which is not stored", id);
    }
    Take(id, *record, all.backgrounds);
  }
  const std::set<std::string_view> named(request.background_ids.begin(),
                                         request.background_ids.end());
  const bool takes_stored_backgrounds = named.empty() && !request.no_detector;
  const auto sort = [&](std::string_view id, const store::ImageRecord& record) {
    if (request.image_ids.empty() && !request.no_detector && !named.contains(id))
      all.scenes.Take(id, record);
    if (store::IsBackground(record)) {
      if (takes_stored_backgrounds && record.annotation().boxes().empty())
        Take(id, record, all.backgrounds);
    } else if (request.image_ids.empty() && !record.label().empty() && !named.contains(id)) {
      Take(id, record, all.classes[record.label()]);
    }
    return OkStatus();
  };
  if (request.image_ids.empty() || takes_stored_backgrounds) RETURN_IF_ERROR(images.ForEach(sort));
  RETURN_IF_ERROR(GatherNamed(images, request, all));
  return all;
}

// Backgrounds that cannot be used are an error if the request `named` them, and else are left out.
Status AddBackgrounds(Pictures backgrounds, bool named, Dataset data, store::RunInput& input) {
  data.backgrounds.resize(backgrounds.size());
  if (Status usable = Validate(data); !usable.ok()) return named ? usable : OkStatus();
  for (int i = 0; i < input.examples_size(); ++i) {
    const auto same = backgrounds.extract(input.examples(i).picture());
    if (!same || !named) continue;
    return Error(Code::kInvalidArgument,
                 "the background {} is also a picture of the class '{}', as {}; backgrounds must "
                 "show none of the classes",
                 same.mapped().id, input.labels(input.examples(i).label()), input.image_ids(i));
  }
  storage::v1::TrainingSet& set = *input.mutable_set();
  set.set_first_trees(input.options().trees());
  for (const auto& [digest, image] : backgrounds) {
    input.add_backgrounds()->set_picture(digest);
    input.add_background_ids(image.id);
    set.set_background_colour(set.background_colour() || image.colour);
  }
  set.set_network_detector(rcnn::Suits(DatasetOf(input)));
  return OkStatus();
}

// Scenes that cannot be used are left out, unless there is then nothing to train.
Status AddScenes(const SceneCollector& scenes, store::RunInput& input) {
  store::RunInput with_scenes = input;
  scenes.AddTo(with_scenes);
  const Dataset data = DatasetOf(with_scenes);
  if (Status usable = Validate(data); !usable.ok()) return data.Classifies() ? OkStatus() : usable;
  input = std::move(with_scenes);
  return OkStatus();
}

template <typename Examples, typename Ids>
Status CheckStillStored(const store::ImageStore& images, const Examples& examples, const Ids& ids) {
  for (int i = 0; i < examples.size(); ++i) {
    bool stored = false;
    RETURN_IF_ERROR(images.ForEachWithPicture(examples[i].picture(), [&](auto) {
      stored = true;
      return store::EndScan();
    }));
    if (stored) continue;
    return Error(Code::kFailedPrecondition,
                 "the model was trained on {}, which has been deleted or replaced since; train a "
                 "new model",
                 ids[i]);
  }
  return OkStatus();
}

}  // namespace

StatusOr<store::RunInput> FreezeInput(const store::ImageStore& images,
                                      const TrainingRequest& request) {
  if (request.no_detector && !request.background_ids.empty()) {
    return Error(Code::kInvalidArgument, "with no_detector, background_ids must be empty");
  }
  ASSIGN_OR_RETURN(const Gathered gathered, Gather(images, request));
  const auto& [classes, backgrounds, scenes] = gathered;
  if (classes.empty() && !scenes.has_boxes()) {
    return Error(reason::kTooFewLabelledImages, "no labelled image is stored");
  }
  store::RunInput input;
  storage::v1::TrainingSet& set = *input.mutable_set();
  std::vector<int> sides;
  for (const auto& [label, pictures] : classes) {
    for (const auto& [digest, image] : pictures) {
      storage::v1::Example& example = *input.add_examples();
      example.set_picture(digest);
      example.set_label(input.labels_size());
      input.add_image_ids(image.id);
      sides.push_back(image.side);
      set.set_colour(set.colour() || image.colour);
    }
    input.add_labels(label);
  }
  std::ranges::sort(sides);
  if (!sides.empty()) set.set_median_side(sides[sides.size() / 2]);
  set.set_image_count(input.examples_size());
  set.set_class_count(input.labels_size());
  input.set_algorithm_version(kAlgorithmVersion);

  storage::v1::TrainingOptions& options = *input.mutable_options() = request.options;
  if (options.preset() == 0) options.set_preset(kDefaultPreset);
  if (scenes.has_boxes()) RETURN_IF_ERROR(AddScenes(scenes, input));
  Dataset data = DatasetOf(input);
  RETURN_IF_ERROR(Validate(data));
  ASSIGN_OR_RETURN(const auto learners, LearnersFor(data));
  const int trees = learners.front()->count_trees(options.trees(), /*is_extension=*/false);
  input.mutable_options()->set_trees(trees);
  if (!backgrounds.empty()) {
    RETURN_IF_ERROR(
        AddBackgrounds(backgrounds, !request.background_ids.empty(), std::move(data), input));
  }
  return input;
}

StatusOr<store::RunInput> ExtendInput(const store::ImageStore& images, store::ModelOrigin base,
                                      int base_trees, const TrainingRequest& request) {
  storage::v1::TrainingOptions others = request.options;
  others.clear_trees();
  if (others.ByteSizeLong() > 0 || !request.image_ids.empty() || !request.background_ids.empty() ||
      request.no_detector) {
    return Error(Code::kInvalidArgument, "with base_model, only options.trees may be given");
  }
  store::RunInput input = std::move(*base.mutable_input());
  if (!CanBuildOn(input.algorithm_version())) {
    return Error(Code::kFailedPrecondition,
                 "the model's trees are of another release of Bocage; train a new model");
  }
  if (!DatasetOf(input).Classifies()) {
    return Error(Code::kFailedPrecondition,
                 "the model has only a detector, and so no trees to add to; train a new model");
  }
  RETURN_IF_ERROR(CheckStillStored(images, input.examples(), input.image_ids()));
  RETURN_IF_ERROR(CheckStillStored(images, input.backgrounds(), input.background_ids()));
  ASSIGN_OR_RETURN(const auto learners, LearnersFor(DatasetOf(input)));
  const int trees =
      base_trees + learners.front()->count_trees(request.options.trees(), /*is_extension=*/true);
  if (trees > kMaxForestTrees) {
    return Error(Code::kInvalidArgument, "options.trees would make {} in all, past the limit of {}",
                 trees, kMaxForestTrees);
  }
  input.add_earlier_trees(base_trees -
                          std::reduce(input.earlier_trees().begin(), input.earlier_trees().end()));
  input.mutable_options()->set_trees(trees);
  input.set_base_run(base.run());
  input.set_algorithm_version(kAlgorithmVersion);
  return input;
}

}  // namespace bocage::engine
