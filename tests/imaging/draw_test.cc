#include "imaging/draw.h"

#include <set>

#include "imaging/vips_module.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

Picture Captioned(const std::string& label, const Picture& scene = Picture(600, 400)) {
  const detector::Detection object = {0, 0.9F, {0.5F * static_cast<float>(scene.width), 0, 1, 1}};
  return imaging::DrawObjects(scene, {&object, 1}, {&label, 1});
}

TEST(DrawObjects, WritesLabelsOfAnyScript) {
  const std::vector<std::string> labels = {"Größe", "Grüße", "гайка", "шайба", "βίδα", "ברג"};
  std::set<std::vector<uint8_t>> drawings;
  for (const std::string& label : labels) drawings.insert(Captioned(label).pixels);
  EXPECT_EQ(drawings.size(), labels.size());
}

TEST(DrawObjects, CutsACaptionThatIsLargerThanItsScene) {
  const std::string label(200, 'W');
  EXPECT_EQ(Captioned(label, Picture(5000, 1)).height, 1);
  EXPECT_EQ(Captioned(label, Picture(1, 5000)).width, 1);
}

TEST(DrawObjects, ShortensACaptionThatWouldHideAnotherObject) {
  const std::string label(20, 'W');
  const auto is_marked_beside_the_second = [&](float first_y) {
    const std::vector<detector::Detection> objects = {{0, 0.9F, {200, first_y, 100, 100}},
                                                      {0, 0.8F, {100, 220, 40, 40}}};
    return imaging::DrawObjects(Picture(600, 400), objects, {&label, 1}).Row(198)[3 * 130] > 0;
  };
  EXPECT_TRUE(is_marked_beside_the_second(/*first_y=*/80));
  EXPECT_FALSE(is_marked_beside_the_second(/*first_y=*/200));
}

TEST(DrawMatches, MarksTheOutlineInBothPicturesAndNothingFarFromIt) {
  const imaging::Sighting right_half = {.outline = {{0.5, 0}, {1, 0}, {1, 1}, {0.5, 1}}};
  const imaging::DrawnMatch match = {1, "a", Picture(100, 100), right_half, right_half};
  const Picture drawing = imaging::DrawMatches(Picture(200, 200), {&match, 1});
  const auto is_marked = [&](int x) { return drawing.Row(drawing.height / 2)[3 * x] > 100; };
  EXPECT_TRUE(is_marked(imaging::kDrawnQuerySide / 2));
  EXPECT_TRUE(is_marked(drawing.width - 256));
  EXPECT_FALSE(is_marked(imaging::kDrawnQuerySide / 4));
}

TEST(DrawMatches, TakesPicturesOfAnyShapeAndOutlinesBeyondThem) {
  const imaging::Sighting wild = {{{-1e12, 0}, {1e12, 0}, {0, 1e12}}, {{2, 2}}};
  const std::vector<imaging::DrawnMatch> matches = {{1, "wide", Picture(384, 1), wild, wild},
                                                    {2, "tall", Picture(1, 384), {}, {}}};
  EXPECT_GT(imaging::DrawMatches(Picture(5000, 1), matches).width, imaging::kDrawnQuerySide);
  EXPECT_EQ(imaging::DrawMatches(Picture(1, 5000), {}).width, 1);
}

TEST(RenderText, TakesMarkupForText) {
  const auto width = [](const std::string& text) {
    return imaging::LoadVipsModule().RenderText(text, 14).width;
  };
  EXPECT_GT(width("<b>nut</b>"), 2 * width("nut"));
  EXPECT_GT(width("nuts & <bolts"), width("nuts bolts"));
}

TEST(RenderText, KeepsToOneLine) {
  using std::string_literals::operator""s;
  EXPECT_EQ(imaging::LoadVipsModule().RenderText("a\nb\0c\u2028d"s, 14),
            imaging::LoadVipsModule().RenderText("a b c d", 14));
}

}  // namespace
}  // namespace bocage::test
