#include "imaging/decode.h"

#include <algorithm>
#include <map>
#include <vector>

#include "imaging/encode.h"
#include "imaging/resize.h"
#include "imaging/vips.h"
#include "tests/imaging/saved.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using imaging::AsVips;
using imaging::DecodeImage;
using vips::VImage;

// Levels from 0 to 255 become `scale` times that, in 16 bits.
VImage Deepened(const VImage& image, double scale) {
  const auto kind = image.bands() < 3 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
  return (image * scale)
      .cast(VIPS_FORMAT_USHORT)
      .copy(VImage::option()->set("interpretation", kind));
}

class Decoding : public testing::Test {
 protected:
  struct Saved {
    std::string file;
    Picture shows;
  };

  // By a name for messages.
  std::map<std::string, Saved> InEveryFormat() const {
    const Picture odd = imaging::Resize(photo_, 237, 160);
    const Picture bits = imaging::Render(AsVips(grey_) > 128);
    std::map<std::string, Saved> files = {
        {"BMP", {SaveBmp(odd), odd}},
        {"top-down grey BMP", {SaveBmp(grey_, /*top_down=*/true), grey_}},
        {"run-length BMP", {SaveRunLengthBmp(grey_), grey_}},
        {"camera TIFF", {Tiff(photo_), photo_}},
        {"PBM", {Save(AsVips(bits), ".pbm[bitdepth=1]"), bits}},
        {"16-bit PGM", {Save(Deepened(AsVips(grey_), 257), ".pgm"), grey_}}};
    for (const char* suffix :
         {".jpg[Q=95]", ".jpg[Q=95,interlace]", ".png", ".png[interlace]", ".png[palette,effort=1]",
          ".webp[Q=95]", ".webp[lossless,effort=0]", ".tif", ".tif[compression=lzw]",
          ".tif[compression=jpeg,Q=95]", ".tif[tile,bigtiff]", ".gif[effort=1]", ".ppm",
          ".ppm[ascii]", ".heic[Q=60,effort=0]", ".avif[effort=0]",
          ".heic[Q=60,effort=0,bitdepth=10]"}) {
      files[suffix] = {Save(AsVips(photo_), suffix), photo_};
    }
    return files;
  }

  Random random_ = Seeded(1);
  const Picture photo_ = Blobs(240, 160, 3, random_);
  const Picture grey_ = ToGrey(photo_);
};

TEST_F(Decoding, ReadsEveryFormat) {
  for (const auto& [name, saved] : InEveryFormat()) {
    const auto image = DecodeImage(saved.file);
    EXPECT_LT(image.ok() ? Gap(image->picture, saved.shows) : 1000, 8) << name << image.status();
  }
}

TEST_F(Decoding, RefusesEveryFormatCutShort) {
  for (const auto& [name, saved] : InEveryFormat()) {
    const std::string_view file = saved.file;
    for (size_t step = 1; step < 40; ++step) {
      EXPECT_TRUE(Fails(DecodeImage(file.substr(0, file.size() * step / 40)),
                        Code::kInvalidArgument, "cut short"))
          << name << " at " << step;
      EXPECT_FALSE(DecodeImage(file.substr(0, step)).ok()) << name << " at byte " << step;
    }
    // The last few bytes may hold no pixel, or only part of one number.
    const Picture whole = Seen(file);
    for (size_t lost = 1; lost < 200; lost += 1 + lost / 2) {
      const auto image = DecodeImage(file.substr(0, file.size() - lost));
      EXPECT_LT(image.ok() ? Gap(image->picture, whole) : 0, 0.01) << name << " less " << lost;
    }
  }
}

TEST_F(Decoding, RefusesHalfOfALargeImageThatItShrinks) {
  const VImage large = AsVips(photo_).zoom(8, 8);
  for (const char* suffix : {".jpg", ".jpg[interlace]", ".png[compression=1]", ".webp[effort=0]"}) {
    const std::string file = Save(large, suffix);
    EXPECT_EQ(Seen(file).width, imaging::kPictureSide);
    EXPECT_FALSE(DecodeImage(file.substr(0, file.size() / 2)).ok()) << suffix;
  }
}

TEST_F(Decoding, RefusesHalfAJpegThatWasClosedOrPaddedButNotAnUntidyOne) {
  const std::string file = Save(AsVips(photo_), ".jpg");
  const std::string half = file.substr(0, file.size() / 2);
  EXPECT_FALSE(DecodeImage(half + "\xff\xd9").ok());
  EXPECT_FALSE(DecodeImage(half + std::string(10 * file.size(), 0)).ok());
  EXPECT_EQ(Seen(file + "a motion photo's video"), Seen(file));
  EXPECT_EQ(Seen(std::string(file).insert(file.rfind("\xff\xda"), "stray")), Seen(file));
}

TEST_F(Decoding, RefusesACamerasRawFileRatherThanShowItsPreview) {
  EXPECT_TRUE(Fails(DecodeImage(Tiff(photo_, {{254, 1}})), Code::kInvalidArgument, "RAW"));
  EXPECT_EQ(Seen(Tiff(photo_, {{254, 0}})), photo_);
}

TEST_F(Decoding, TakesTheFirstFrameOfMany) {
  VImage frames = AsVips(photo_).join(AsVips(photo_).invert(), VIPS_DIRECTION_VERTICAL).copy();
  frames.set("page-height", photo_.height);
  for (const char* suffix : {".gif[effort=1]", ".webp[Q=95]", ".tif", ".avif[effort=0]"}) {
    EXPECT_LT(Gap(Seen(Save(frames, suffix)), photo_), 8) << suffix;
  }
}

TEST_F(Decoding, NamesWhatIsNotAnImage) {
  EXPECT_TRUE(Fails(DecodeImage(""), Code::kInvalidArgument, "empty"));
  for (const char* file : {"<html>404</html>", "%PDF-1.4", "<svg width='9' height='9'></svg>"}) {
    EXPECT_TRUE(Fails(DecodeImage(file), Code::kInvalidArgument, "not a JPEG"));
    const std::string disguised = SaveBmp(grey_).substr(0, 18) + file;
    EXPECT_FALSE(DecodeImage(disguised).ok());
  }
}

TEST_F(Decoding, RefusesTooManyPixelsFromTheHeader) {
  std::string jpeg = Save(AsVips(photo_), ".jpg");
  jpeg.replace(jpeg.rfind("\xff\xc0") + 5, 4, "\x9c\x40\x9c\x40");
  for (const std::string& file :
       {jpeg, Bmp(40000, -40000, 8, 1, {"\0\1", 2}), Tiff(grey_, {{256, 40000}, {257, 40000}})}) {
    EXPECT_TRUE(Fails(DecodeImage(file), Code::kInvalidArgument, "40000 by 40000"));
  }
}

TEST_F(Decoding, RefusesTooMuchMemoryFromTheHeader) {
  const std::string file = Tiff(photo_, {{256, 16000}, {257, 16000}, {258, 32}});
  EXPECT_TRUE(Fails(DecodeImage(file), Code::kInvalidArgument, "past the limit of 2500 MB"));
}

TEST_F(Decoding, TurnsEveryOrientationUpright) {
  const VImage up = AsVips(photo_);
  const std::vector<VImage> stored = {
      up,          up.fliphor(),         up.rot180(), up.flipver(), up.rot90().fliphor(),
      up.rot270(), up.rot90().flipver(), up.rot90()};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    VImage turned = stored[orientation - 1].copy();
    turned.set("orientation", orientation);
    // libvips gives a PNG only such EXIF as the image came with.
    const std::string jpeg = Save(turned, ".jpg[Q=100]");
    turned = VImage::new_from_buffer(jpeg, "");
    for (const char* suffix : {".jpg[Q=95]", ".png", ".webp[lossless,effort=0]", ".tif"}) {
      const imaging::DecodedImage image = Ok(DecodeImage(Save(turned, suffix)));
      EXPECT_EQ(image.width, 240);
      EXPECT_LT(Gap(image.picture, photo_), 3) << suffix << orientation;
    }
  }
}

TEST_F(Decoding, KeepsOpacityUprightThroughShrinkingAndStorage) {
  for (const int scale : {1, 7}) {
    const Picture photo = imaging::Resize(photo_, scale * photo_.width, scale * photo_.height);
    Picture top_half(photo.width, photo.height);
    std::fill(top_half.Row(0), top_half.Row(photo.height / 2), 255);
    const VImage cut_out = AsVips(photo).bandjoin(AsVips(top_half));
    for (const VImage& deep_or_not : {cut_out, Deepened(cut_out, 257)}) {
      VImage turned = deep_or_not.copy();
      turned.set(VIPS_META_ORIENTATION, 6);
      const Picture seen = Seen(Save(turned, ".tif"));
      const Picture stored = Ok(imaging::UnpackPicture(imaging::PackPicture(seen)));
      ASSERT_EQ(stored.opacity.size(), stored.width * stored.height);
      EXPECT_LT(stored.opacity[2], 5);
      EXPECT_GT(stored.opacity[stored.width - 3], 250);
    }
  }
  EXPECT_EQ(Seen(Save(AsVips(photo_).bandjoin(255), ".png")), photo_);
}

TEST_F(Decoding, PutsTransparencyOnWhite) {
  const VImage shown = AsVips(grey_) > 100;
  for (const Picture& picture : {photo_, grey_}) {
    const VImage cut_out = (AsVips(picture) & shown).bandjoin(shown);
    const Picture expected = imaging::Render(shown.ifthenelse(AsVips(picture), 255));
    for (const char* suffix :
         {".png", ".png[palette,effort=1]", ".webp[lossless]", ".tif", ".gif[effort=1]"}) {
      EXPECT_LT(Gap(Seen(Save(cut_out, suffix)), expected), 2) << suffix << picture.channels;
    }
    for (const char* suffix : {".png", ".tif"}) {
      EXPECT_LT(Gap(Seen(Save(Deepened(cut_out, 257), suffix)), expected), 1) << suffix;
    }
  }
  const Picture black(4, 4);
  const VImage veil = AsVips(black).bandjoin(51);
  EXPECT_THAT(Seen(Save(veil, ".png")).pixels, testing::Each(204));
  const VImage floating = AsVips(photo_).colourspace(VIPS_INTERPRETATION_scRGB).bandjoin(1);
  EXPECT_LT(Gap(Seen(Save(floating, ".tif")), photo_), 1);
}

TEST_F(Decoding, ReadsCmykWithOrWithoutItsProfile) {
  // Dull enough for inks to print.
  const VImage dull = (AsVips(photo_) / 3 + 80).cast(VIPS_FORMAT_UCHAR);
  const VImage inks = dull.icc_transform("cmyk", VImage::option()->set("input_profile", "srgb"));
  for (const char* suffix : {".jpg[Q=95]", ".jpg[Q=95,strip]", ".tif"}) {
    EXPECT_LT(Gap(Seen(Save(inks, suffix)), imaging::Render(dull)), 6) << suffix;
  }
}

TEST_F(Decoding, AppliesAnEmbeddedProfile) {
  const VImage wide =
      AsVips(photo_).icc_transform("p3", VImage::option()->set("input_profile", "srgb"));
  EXPECT_LT(Gap(Seen(Save(wide, ".png")), photo_), 2);
  EXPECT_GT(Gap(Seen(Save(wide, ".png[strip]")), photo_), 4);
}

TEST_F(Decoding, SeesGreyAlikeHoweverItWasSaved) {
  EXPECT_EQ(Seen(Save(AsVips(grey_).colourspace(VIPS_INTERPRETATION_sRGB), ".png")), grey_);
}

TEST_F(Decoding, FindsTheDepthOfACamerasDataInSixteenBits) {
  for (const int bits : {8, 10, 12, 14, 16}) {
    for (const Picture& picture : {photo_, grey_}) {
      const VImage deep = Deepened(AsVips(picture), ((1 << bits) - 1) / 255.0);
      for (const char* suffix :
           {".png[compression=1]", ".tif", picture.channels == 1 ? ".pgm" : ".ppm"}) {
        EXPECT_LT(Gap(Seen(Save(deep, suffix)), picture), 1) << bits << suffix;
      }
    }
  }
}

TEST_F(Decoding, LeavesADarkSixteenBitPhotoDark) {
  const auto brightest = [](const std::string& file) {
    return std::ranges::max(Seen(file).pixels);
  };
  const VImage dark = Deepened(AsVips(photo_), 50);
  EXPECT_LT(brightest(Save(dark, ".png[profile=srgb]")), 55);
  EXPECT_LT(brightest(Save(Deepened(AsVips(photo_) >> 3, 257), ".png")), 35);
  EXPECT_LT(brightest("P2 2 1 4095\n100 500\n"), 35);
  // One glint shows the range, though shrinking blends it away.
  const VImage glint = Deepened(VImage::black(1, 1) + 255, 80);
  EXPECT_LT(
      brightest(Save(Deepened(AsVips(grey_), 50).zoom(10, 10).insert(glint, 2000, 1500), ".tif")),
      55);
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
  for (const char* suffix : {".jpg[Q=95]", ".png[compression=1]", ".png[compression=1,interlace]",
                             ".webp[lossless,effort=0]"}) {
    const imaging::DecodedImage image = Ok(DecodeImage(Save(AsVips(photo_).zoom(12, 12), suffix)));
    EXPECT_EQ(image.width, 2880);
    EXPECT_LT(Gap(image.picture, expected), 3) << suffix;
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
