#include "imaging/decode.h"

#include <cmath>

#include "imaging/encode.h"
#include "imaging/resize.h"
#include "imaging/vips.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using imaging::AsVips;
using imaging::DecodeImage;
using vips::VImage;

std::string Save(const VImage& image, const std::string& suffix) {
  const vips::VTarget target = vips::VTarget::new_to_memory();
  image.write_to_target(suffix.c_str(), target);
  VipsBlob* blob = nullptr;
  g_object_get(target.get_target(), "blob", &blob, nullptr);
  std::string bytes(static_cast<const char*>(blob->area.data), blob->area.length);
  vips_area_unref(&blob->area);
  return bytes;
}

std::string SaveBmp(const Picture& picture) {
  ByteWriter file;
  file.Put(std::array{'B', 'M'});
  const auto size = static_cast<int32_t>(picture.pixels.size());
  file.Put(std::array{54 + size, 0, 54, 40, picture.width, picture.height, 1 | 24 << 16, 0, size, 0,
                      0, 0, 0});
  for (int y = picture.height - 1; y >= 0; --y) {
    for (int i = 0; i < 3 * picture.width; ++i) file.Put(picture.Row(y)[i / 3 * 3 + 2 - i % 3]);
  }
  return std::move(file).Take();
}

// The mean difference of levels, or a large number if the shapes differ.
double Gap(const Picture& a, const Picture& b) {
  if (a.width != b.width || a.height != b.height || a.channels != b.channels) return 1000;
  double sum = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) sum += std::abs(a.pixels[i] - b.pixels[i]);
  return sum / static_cast<double>(a.pixels.size());
}

Picture Seen(std::string_view file) { return Ok(DecodeImage(file)).picture; }

class Decoding : public testing::Test {
 protected:
  Random random_ = Seeded(1);
  const Picture photo_ = Blobs(240, 160, 3, random_);
  const Picture grey_ = ToGrey(photo_);
};

TEST_F(Decoding, ReadsEachFormatAndRefusesHalfOfIt) {
  std::vector<std::string> files = {SaveBmp(photo_)};
  for (const char* suffix :
       {".jpg[Q=95]", ".png", ".webp[Q=95]", ".tif", ".gif", ".ppm", ".avif"}) {
    files.push_back(Save(AsVips(photo_), suffix));
  }
  for (const std::string& file : files) {
    SCOPED_TRACE(testing::PrintToString(file.substr(0, 12)));
    EXPECT_LT(Gap(Seen(file), photo_), 8);
    EXPECT_TRUE(
        Fails(DecodeImage(file.substr(0, file.size() / 2)), Code::kInvalidArgument, "cut short"));
  }
}

TEST_F(Decoding, NamesWhatIsNotAnImage) {
  EXPECT_TRUE(Fails(DecodeImage(""), Code::kInvalidArgument, "empty"));
  for (const char* file : {"<html>404</html>", "%PDF-1.4", "<svg width='9' height='9'></svg>"}) {
    EXPECT_TRUE(Fails(DecodeImage(file), Code::kInvalidArgument, "not a JPEG"));
  }
}

TEST_F(Decoding, RefusesTooManyPixelsFromTheHeader) {
  std::string file = Save(AsVips(photo_), ".jpg");
  file.replace(file.rfind("\xff\xc0") + 5, 4, "\x9c\x40\x9c\x40");
  EXPECT_TRUE(Fails(DecodeImage(file), Code::kInvalidArgument, "40000 by 40000"));
}

TEST_F(Decoding, TurnsAPhotoUpright) {
  VImage sideways = AsVips(photo_).rot270().copy();
  sideways.set("orientation", 6);
  const imaging::DecodedImage image = Ok(DecodeImage(Save(sideways, ".jpg[Q=95]")));
  EXPECT_EQ(image.width, 240);
  EXPECT_LT(Gap(image.picture, photo_), 3);
}

TEST_F(Decoding, PutsTransparencyOnWhite) {
  const Picture seen = Seen(Save(AsVips(photo_).bandjoin(0), ".png"));
  EXPECT_THAT(seen.pixels, testing::Each(255));
}

TEST_F(Decoding, AppliesAnEmbeddedProfile) {
  const VImage wide =
      AsVips(photo_).icc_transform("p3", VImage::option()->set("input_profile", "srgb"));
  EXPECT_LT(Gap(Seen(Save(wide, ".png")), photo_), 2);
  EXPECT_GT(Gap(Seen(Save(wide, ".png[strip]")), photo_), 4);
}

TEST_F(Decoding, SeesGreyAlikeHoweverItWasSaved) {
  const VImage grey = AsVips(grey_);
  EXPECT_EQ(Seen(Save(grey.colourspace(VIPS_INTERPRETATION_sRGB), ".png")), grey_);
  for (const double scale : {4, 16, 257}) {
    const VImage deep =
        (grey * scale)
            .cast(VIPS_FORMAT_USHORT)
            .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_GREY16));
    EXPECT_LT(Gap(Seen(Save(deep, ".png")), grey_), 1) << scale;
  }
}

TEST_F(Decoding, TakesWhiteFromThePnmHeader) {
  EXPECT_THAT(Seen("P2 3 1 15\n0 5 15\n").pixels, ElementsAre(0, 85, 255));
  EXPECT_THAT(Seen("P2 2 1 16383\n4096 16383\n").pixels, ElementsAre(64, 255));
  EXPECT_THAT(Seen("P1 2 1\n0 1\n").pixels, ElementsAre(255, 0));
}

TEST_F(Decoding, ReadsThirtyTwoBitColour) {
  const VImage deep = (AsVips(photo_).cast(VIPS_FORMAT_UINT) << 24).cast(VIPS_FORMAT_UINT);
  EXPECT_EQ(Seen(Save(deep, ".tif")), photo_);
}

TEST_F(Decoding, ShrinksLargeImagesAndKeepsTinyOnes) {
  const Picture expected = imaging::ResizeToFit(photo_, imaging::kPictureSide);
  for (const char* suffix : {".jpg[Q=95]", ".png"}) {
    const imaging::DecodedImage image = Ok(DecodeImage(Save(AsVips(photo_).zoom(12, 12), suffix)));
    EXPECT_EQ(image.width, 2880);
    EXPECT_LT(Gap(image.picture, expected), 3);
    EXPECT_EQ(Seen(Save(AsVips(Picture(1, 1)), suffix)).width, 1);
    EXPECT_EQ(Seen(Save(AsVips(Picture(5000, 1)), suffix)), Picture(imaging::kPictureSide, 1));
  }
}

TEST_F(Decoding, PackedPicturesAreExactIfSmallAndCloseIfLarge) {
  EXPECT_EQ(Ok(imaging::UnpackPicture(imaging::PackPicture(grey_))), grey_);
  const std::string packed = imaging::PackPicture(photo_);
  EXPECT_LT(packed.size(), photo_.pixels.size() / 3);
  EXPECT_LT(Gap(ToGrey(Ok(imaging::UnpackPicture(packed))), grey_), 1.5);
  EXPECT_LT(Gap(Ok(imaging::UnpackPicture(packed)), photo_), 6);
  EXPECT_TRUE(Fails(imaging::UnpackPicture(packed.substr(0, 2000)), Code::kDataLoss, "damaged"));
}

}  // namespace
}  // namespace bocage::test
