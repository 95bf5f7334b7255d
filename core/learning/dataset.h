#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/image/geometry.h"
#include "core/learning/sampling.h"

namespace bocage {

// A picture to learn from.
struct Example {
  std::array<char, 32> digest{};  // Of its pixels.
  int32_t label = 0;
  int32_t fold = 0;  // Set by a plan that holds examples out.
  // Examples with one number are not independent, as shots of one scene, and are held out together.
  int32_t group = kNoGroup;
};

// A picture in which every object has a box.
struct SceneExample {
  struct Object {
    int32_t label = 0;  // Among the data set's object names.
    Box box;            // In the original's pixels.
    bool is_crowd = false;
  };

  void Write(ByteWriter& writer) const;
  static SceneExample Read(ByteReader& reader);

  Example picture;
  // Its digest as an example, which it is if it has a label.
  std::array<char, 32> example_digest{};
  int32_t width = 0;  // Of the original.
  int32_t height = 0;
  int32_t side = 0;  // The longer side of the picture.
  std::vector<Object> objects;
};

// All that decides a model. A task gets a subset, so its memory does not grow with the collection.
struct Dataset {
  // The API's TrainingOptions.
  struct Options {
    int32_t preset = 0;
    int32_t trees = 0;  // Zero leaves it to the learner.
    uint64_t seed = 0;
    bool ignore_mirroring = false;
    bool ignore_rotation = false;
  };

  // Statistics of the whole data set, from which learners choose their settings.
  struct Summary {
    int32_t images = 0;
    int32_t classes = 0;
    int32_t median_side = 0;  // The longer side of the middle picture by size.
    bool colour = false;      // Whether any example has some.
    bool background_colour = false;
    int32_t first_trees = 0;        // With a detector: options.trees of the model's first run.
    bool network_detector = false;  // Whether its detector is made of networks, and not of trees.
  };

  // The options, the summary and these examples.
  Dataset Subset(std::span<const int> indices) const;
  // Enough examples, of every class, to fit pixel codes.
  Dataset SubsetForCodes() const;
  Pools MakePools(int capacity) const;

  // Whether its model has a classifier. Scenes alone give a detector.
  bool Classifies() const { return scenes.empty() || class_names.size() >= 2; }

  // Each example's class.
  std::vector<int> Labels() const;
  // Each example's group, as HoldOutGroups gives it.
  std::vector<int> Groups() const;

  // The trees that the model's first run and each extension add. A plan cuts each stage into tasks
  // separately, so that an extension leaves the earlier tasks as they were.
  std::vector<int> Stages() const;

  // These leave out the last four fields, which only plans need.
  void Write(ByteWriter& writer) const;
  static Dataset Read(ByteReader& reader);

  Options options;
  Summary summary;
  std::vector<Example> examples;     // In order of class, then of digest.
  std::vector<Example> backgrounds;  // Pictures of no class, in order of digest.
  std::vector<SceneExample> scenes;  // In order of digest.
  std::vector<std::string> class_names;
  std::vector<std::string> object_names;  // The class names, and then those that only boxes have.
  std::string backbone;                   // Its digest, if there is one.
  std::vector<int> earlier_trees;         // If the run extends a model: the stages of that model.
};

}  // namespace bocage
