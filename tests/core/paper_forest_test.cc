#include <algorithm>

#include "core/base/digest.h"
#include "core/learners/paper/forest.h"
#include "core/learners/paper/grower.h"
#include "core/learning/model.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

// Picture i is of class i % classes.
Model Train(const std::vector<Picture>& greys, int classes, int trees) {
  const CodeTree code_tree = CodeTree::Fit(greys, CodeTree::kPaperTolerance, Seeded(0));
  std::vector<paper::CodedExample> examples(greys.size());
  for (int i = 0; i < std::ssize(greys); ++i) {
    examples[i].Assign(code_tree, greys[i], i % classes);
  }
  paper::Grower grower(examples, 0);
  paper::Trees grown;
  for (int i = 0; i < trees; ++i) grown.trees.push_back(grower.Grow(i, paper::DrawRelations(0, i)));
  return {.labels = std::vector<std::string>(classes, "class"),
          .parts = {std::make_shared<paper::Forest>(classes, code_tree, std::move(grown))}};
}

std::vector<Picture> Shapes(int count, uint64_t seed) {
  Random random = Seeded(seed);
  std::vector<Picture> greys(count);
  for (int i = 0; i < count; ++i) greys[i] = Shape(kShapes[i % 4], paper::kSide, random);
  return greys;
}

TEST(PaperForest, GrowsPureLeavesAndRecognisesNewPictures) {
  const std::vector<Picture> known = Shapes(100, 1);
  const Model model = Train(known, 4, 20);
  const std::vector<Picture> fresh = Shapes(100, 2);
  for (int i = 0; i < 100; ++i) {
    EXPECT_FLOAT_EQ(model.forest().Classify(known[i]).confidences[i % 4], 1);
    EXPECT_GT(model.forest().Classify(fresh[i]).confidences[i % 4], 0.5);
  }
  EXPECT_TRUE(
      IsUnfamiliar(model.forest().Classify(Picture(paper::kSide, paper::kSide)).familiarity));
}

TEST(PaperForest, SharesTheVoteOfAPictureThatIsInTwoClasses) {
  const std::vector<Picture> duplicates(2, Shapes(1, 1).front());
  EXPECT_THAT(Train(duplicates, 2, 3).forest().Classify(duplicates[0]).confidences,
              ElementsAre(0.5, 0.5));
}

TEST(PaperForest, HasTheSameBytesOnEveryTarget) {
  const std::vector<Picture> greys = Shapes(24, 1);
  const std::string expected = Train(greys, 4, 4).Serialize();
  OnEveryTarget([&] { EXPECT_TRUE(Train(greys, 4, 4).Serialize() == expected); });
}

TEST(PaperForest, ExplainsWithInstancesOfOneGraph) {
  const std::vector<Picture> greys = Shapes(40, 1);
  const Evidence evidence = Train(greys, 4, 20).forest().Explain(greys[1], 1);
  ASSERT_FALSE(evidence.instances.empty());
  for (const Evidence::Instance& instance : evidence.instances) {
    EXPECT_GE(instance.size(), 2);
    EXPECT_EQ(instance.size(), evidence.instances.front().size());
  }
}

TEST(ModelBytes, ComeBackUnchanged) {
  const std::string bytes = Train(Shapes(24, 1), 4, 4).Serialize();
  EXPECT_TRUE(Ok(Model::Parse(bytes)).Serialize() == bytes);
}

TEST(ModelBytes, AreTaggedOnlyForPartsThatTheFirstVersionsCannotHold) {
  Model model = Train(Shapes(8, 1), 4, 1);
  EXPECT_EQ(model.Serialize()[8], 1);
  model.parts.push_back(Train(Shapes(8, 1), 4, 2).parts[0]);
  const std::string bytes = model.Serialize();
  EXPECT_EQ(bytes[8], 3);
  EXPECT_TRUE(Ok(Model::Parse(bytes)).Serialize() == bytes);
}

TEST(ModelBytes, AreRefusedIfCutShortOrChanged) {
  const std::string bytes = Train(Shapes(24, 1), 4, 4).Serialize();
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 2;
    EXPECT_FALSE(Model::Parse(changed).ok()) << at;
    EXPECT_FALSE(Model::Parse(bytes.substr(0, at)).ok()) << at;
  }
}

TEST(ModelBytes, OfANewerFormatAreRefusedByVersion) {
  std::string bytes = Train(Shapes(8, 1), 4, 1).Serialize();
  bytes[8] = 9;
  EXPECT_TRUE(Fails(Model::Parse(bytes), Code::kFailedPrecondition, "format version 9"));
}

TEST(ModelBytes, WithARightDigestAndWrongTreesAreRefusedOrSafeToUse) {
  const std::vector<Picture> greys = Shapes(24, 1);
  const std::string bytes = Train(greys, 4, 4).Serialize();
  Random random = Seeded(4);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string body = bytes.substr(0, bytes.size() - 32);
    body[random.Below(body.size())] = static_cast<char>(random.Below(256));
    const StatusOr<Model> model = Model::Parse(body + Digest(body));
    refused += int{!model.ok()};
    if (model.ok()) {
      EXPECT_EQ(model->forest().Classify(greys[round % 24]).confidences.size(), 4);
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace bocage::test
