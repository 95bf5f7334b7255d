#include "core/learners/rcnn/scene_choice.h"

#include <gmock/gmock.h>

#include <functional>
#include <map>

#include "core/learners/rcnn/training_scenes.h"

namespace bocage::test {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::Pair;

// Of 70 scenes with an object each: how many of each group are held out.
std::map<int, int> HeldOutOfEachGroup(const std::function<int(int)>& group_of,
                                      bool a_class_each = false) {
  std::vector<SceneExample> scenes(70);
  for (int i = 0; i < std::ssize(scenes); ++i) {
    scenes[i] = {.picture = {.group = group_of(i)},
                 .objects = {{.label = a_class_each ? group_of(i) : 0}}};
  }
  rcnn::HoldOut(scenes, 10);
  std::map<int, int> counts;
  for (const SceneExample& scene : scenes) {
    if (scene.picture.fold == rcnn::kHeldOutFold) ++counts[scene.picture.group];
  }
  return counts;
}

TEST(HeldOutScenes, AreASeventh) {
  EXPECT_THAT(HeldOutOfEachGroup([](int) { return kNoGroup; }), ElementsAre(Pair(kNoGroup, 10)));
}

TEST(HeldOutScenes, AreWholeGroups) {
  EXPECT_THAT(HeldOutOfEachGroup([](int i) { return i % 10; }),
              ElementsAre(Pair(_, 7), Pair(_, 7)));
}

TEST(HeldOutScenes, AreAPartOfAGroupThatIsTooLarge) {
  EXPECT_THAT(HeldOutOfEachGroup([](int i) { return i % 2; }), ElementsAre(Pair(0, 5), Pair(1, 5)));
}

TEST(HeldOutScenes, ArePartsOfGroupsIfEachHasAClassToItself) {
  EXPECT_THAT(HeldOutOfEachGroup([](int i) { return i % 5; }, /*a_class_each=*/true),
              testing::AllOf(testing::SizeIs(5), testing::Each(Pair(_, 2))));
}

}  // namespace
}  // namespace bocage::test
