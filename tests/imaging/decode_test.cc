#include "imaging/decode.h"

#include <libheif/heif.h>

#include <algorithm>
#include <map>
#include <vector>

#include "cli/files.h"
#include "core/image/resize.h"
#include "imaging/encode.h"
#include "imaging/preflight.h"
#include "imaging/vips.h"
#include "tests/fixtures/scratch.h"
#include "tests/imaging/saved.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using imaging::AsVips;
using imaging::DecodeImage;
using vips::VImage;

// libvips 8.14 cannot write through a current libheif. Each page has some metadata.
std::string SaveHeif(const std::vector<Picture>& pages, heif_compression_format codec,
                     int bits = 8) {
  heif_context* context = heif_context_alloc();
  heif_encoder* encoder = nullptr;
  EXPECT_EQ(heif_context_get_encoder_for_format(context, codec, &encoder).code, heif_error_Ok);
  heif_encoder_set_lossy_quality(encoder, 70);
  heif_encoder_set_parameter(encoder, "speed", "9");
  heif_encoder_set_parameter(encoder, "preset", "ultrafast");
  for (const Picture& page : pages) {
    heif_image* image = nullptr;
    heif_image_create(page.width, page.height, heif_colorspace_RGB,
                      bits == 8 ? heif_chroma_interleaved_RGB : heif_chroma_interleaved_RRGGBB_LE,
                      &image);
    heif_image_add_plane(image, heif_channel_interleaved, page.width, page.height, bits);
    int stride = 0;
    uint8_t* rows = heif_image_get_plane(image, heif_channel_interleaved, &stride);
    const VImage samples = bits == 8 ? AsVips(page) : Deepened(AsVips(page), 1 << (bits - 8));
    for (int y = 0; y < page.height; ++y) {
      imaging::RenderTo(samples.crop(0, y, page.width, 1), rows + y * stride);
    }
    heif_image_handle* handle = nullptr;
    heif_context_encode_image(context, image, encoder, nullptr, &handle);
    heif_context_add_XMP_metadata(context, handle, "<x/>", 4);
    heif_image_handle_release(handle);
    heif_image_release(image);
  }
  const Scratch scratch;
  heif_context_write_to_file(context, (scratch / "image").c_str());
  heif_encoder_release(encoder);
  heif_context_free(context);
  return Ok(cli::ReadFile(scratch / "image"));
}

// With a chunk after the header. Decoders pass over one of these kinds whose checksum is wrong.
std::string WithChunk(std::string png, const std::string& type, const std::string& data) {
  constexpr size_t kHeaderEnd = 33;
  return png.insert(kHeaderEnd,
                    std::string(3, 0) + static_cast<char>(data.size()) + type + data + "crc.");
}

class Decoding : public testing::Test {
 protected:
  struct Saved {
    std::string file;
    Picture shows;
  };

  // By a name for messages.
  std::map<std::string, Saved> InEveryFormat() const {
    const Picture odd = Resize(photo_, 237, 160);
    const Picture bits = imaging::Render(AsVips(grey_) > 128);
    std::map<std::string, Saved> files = {
        {"BMP", {SaveBmp(odd), odd}},
        {"top-down grey BMP", {SaveBmp(grey_, /*top_down=*/true), grey_}},
        {"run-length BMP", {SaveRunLengthBmp(grey_), grey_}},
        {"camera TIFF", {Tiff(photo_), photo_}},
        {"HEIC", {SaveHeif({photo_}, heif_compression_HEVC), photo_}},
        {"10-bit HEIC", {SaveHeif({photo_}, heif_compression_HEVC, 10), photo_}},
        {"AVIF", {SaveHeif({photo_}, heif_compression_AV1), photo_}},
        {"PBM", {Save(AsVips(bits), ".pbm[bitdepth=1]"), bits}},
        {"16-bit PGM", {Save(Deepened(AsVips(grey_), 257), ".pgm"), grey_}}};
    for (const std::string& suffix :
         Savable({".jpg[Q=95]", ".jpg[Q=95,interlace]", ".png", ".png[interlace]",
                  ".png[palette,effort=1]", ".webp[Q=95]", ".webp[lossless,effort=0]", ".tif",
                  ".tif[compression=lzw]", ".tif[compression=jpeg,Q=95]", ".tif[tile,bigtiff]",
                  ".gif[effort=1]", ".ppm", ".ppm[ascii]", ".jxl[effort=3]", ".jp2[lossless]",
                  ".jp2[lossless,tile-width=64,tile-height=64]"})) {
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
  for (const char* suffix : {".jpg", ".jpg[interlace]", ".png[compression=1]", ".webp[effort=0]",
                             ".jp2", ".jxl[effort=3]"}) {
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
  for (const std::string& suffix : Savable({".gif[effort=1]", ".webp[Q=95]", ".tif"})) {
    EXPECT_LT(Gap(Seen(Save(frames, suffix)), photo_), 8) << suffix;
  }
  const Picture inverted = imaging::Render(AsVips(photo_).invert());
  EXPECT_LT(Gap(Seen(SaveHeif({photo_, inverted}, heif_compression_AV1)), photo_), 8);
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
    const Picture photo = Resize(photo_, scale * photo_.width, scale * photo_.height);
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
    for (const std::string& suffix :
         Savable({".png", ".png[palette,effort=1]", ".webp[lossless]", ".tif", ".gif[effort=1]"})) {
      EXPECT_LT(Gap(Seen(Save(cut_out, suffix)), expected), 2) << suffix << picture.channels;
    }
    for (const char* suffix : {".png", ".tif"}) {
      EXPECT_LT(Gap(Seen(Save(Deepened(cut_out, 257), suffix)), expected), 1) << suffix;
    }
  }
  const Picture black(4, 4);
  const VImage veil = AsVips(black).bandjoin(51);
  EXPECT_THAT(Seen(Save(veil, ".png")).pixels, testing::Each(204));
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

TEST_F(Decoding, PassesOverABmpsUnusedPalette) {
  EXPECT_EQ(Seen(SaveBmp(photo_, /*top_down=*/false, /*palette=*/true)), photo_);
  const std::string_view red_then_blue("\0\xf8\x1f\0", 4);
  for (const bool palette : {false, true}) {
    EXPECT_THAT(Seen(Bmp(2, 1, 16, 3, red_then_blue, palette)).pixels,
                ElementsAre(255, 0, 0, 0, 0, 255));
  }
}

TEST_F(Decoding, ReadsSamplesOnTheLastLineOfAPnmsHeader) {
  for (const char* file : {"P2 2 1 255 97 98", "P2 2 1 255\r\n97 98\r\n", "P5 2 1 255 ab\n"})
    EXPECT_THAT(Seen(file).pixels, ElementsAre(97, 98)) << file;
}

TEST_F(Decoding, ReadsABitmapsDigitsWithOrWithoutSpaces) {
  for (const char* file : {"P1 3 1\n0 1 1\n", "P1\n# Packed.\n3 1\n01\n1"}) {
    EXPECT_THAT(Seen(file).pixels, ElementsAre(255, 0, 0));
  }
  EXPECT_FALSE(DecodeImage("P1 3 1\n01").ok());
}

TEST_F(Decoding, ReadsAJpegWithEveryRowButNoEndMarker) {
  for (const char* suffix : {".jpg", ".jpg[interlace]", ".jpg[restart-interval=3]"}) {
    const std::string whole = Save(AsVips(photo_), suffix);
    const std::string open = whole.substr(0, whole.size() - 2);
    for (const std::string& trailer : {std::string(), std::string(999, 0), std::string("SEFT")}) {
      EXPECT_EQ(Seen(open + trailer), Seen(whole)) << suffix;
      EXPECT_FALSE(DecodeImage(open.substr(0, open.size() - 60) + trailer).ok()) << suffix;
    }
  }
  const std::string progressive = Save(AsVips(photo_), ".jpg[interlace]");
  EXPECT_FALSE(DecodeImage(progressive.substr(0, progressive.rfind("\xff\xc4"))).ok());
}

// iPhones do this for a photo and its gain map since iOS 18.
TEST_F(Decoding, ReadsAJpegAlikeWithAndWithoutMetadata) {
  Random random = Seeded(1);
  const std::string idle_segment("\xff\xe1\x00\x06none", 8);
  for (const auto& [width, channels] : {std::pair{201, 3}, {333, 1}, {1151, 3}, {1152, 3}}) {
    const std::string bare = imaging::EncodeDrawing(Blobs(width, 149, channels, random));
    const imaging::DecodedImage image = Ok(DecodeImage(bare));
    const imaging::DecodedImage other = Ok(DecodeImage(std::string(bare).insert(2, idle_segment)));
    EXPECT_TRUE(image.picture == other.picture) << width;
    EXPECT_EQ(std::tie(image.width, image.height, image.lossless, image.jpeg_quality),
              std::tie(other.width, other.height, other.lossless, other.jpeg_quality));
  }
}

TEST_F(Decoding, ReadsAPngAlikeWithAndWithoutMetadata) {
  Random random = Seeded(1);
  for (const int channels : {1, 3}) {
    const Picture picture = Noise(67, 45, channels, random);
    const std::string bare = imaging::EncodePng(picture);
    for (const std::string& png : {bare, WithChunk(bare, "tEXt", std::string("a\0b", 3))}) {
      EXPECT_TRUE(Ok(DecodeImage(png)).picture == picture);
      EXPECT_TRUE(Ok(DecodeImage(png)).lossless);
    }
  }
}

TEST_F(Decoding, ReadsAHeicWhoseMetadataDescribesTwoImages) {
  std::string file = SaveHeif({photo_, photo_, photo_}, heif_compression_HEVC);
  // Each page's metadata has a reference of 14 bytes to it. The first now names two pages, and one
  // of an unknown type takes up the rest of their room.
  const size_t first = file.find("cdsc") - 4;
  ASSERT_EQ(file.substr(first + 28 + 4, 4), "cdsc");
  std::string rest = file.substr(first + 14 + 12, 2) + std::string(
                                                           "\0\0\0\x1a"
                                                           "free\0\x63\0\7",
                                                           12);
  for (char item = 100; item < 107; ++item) rest += {0, item};
  file[first + 3] = 16;
  file[first + 11] = 2;
  file.replace(first + 14, 28, rest);
  EXPECT_LT(Gap(Seen(file), photo_), 8);
}

TEST_F(Decoding, ShowsWhiteArtOnGreyAndAWhiteObjectWithAnOutlineOnWhite) {
  const VImage shown = AsVips(grey_) > 128;
  for (const int zoom : {1, 7}) {
    const std::string logo =
        Save((shown * 0 + 255).cast(VIPS_FORMAT_UCHAR).bandjoin(shown).zoom(zoom, zoom), ".png");
    const Picture expected = imaging::Render(shown.ifthenelse(255, 96).zoom(zoom, zoom));
    const Picture seen = Seen(logo);
    EXPECT_LT(Gap(seen, Resize(expected, seen.width, seen.height)), 2);
    EXPECT_FALSE(IsBlank(Ok(imaging::DecodeScene(logo, [](int) { return 1024; })).picture));
  }
  const VImage box = (VImage::black(40, 40) + 255).cast(VIPS_FORMAT_UCHAR);
  const VImage outlined = box.embed(2, 2, 44, 44).bandjoin(255).embed(10, 10, 64, 64);
  EXPECT_EQ(Seen(Save(outlined, ".png")).pixels[0], 255);
}

TEST_F(Decoding, KnowsWhenThePictureHoldsTheWholeFile) {
  const auto lossless = [](const std::string& file) { return Ok(DecodeImage(file)).lossless; };
  VImage frames = AsVips(photo_).join(AsVips(photo_).invert(), VIPS_DIRECTION_VERTICAL).copy();
  frames.set("page-height", photo_.height);
  for (const std::string& suffix : Savable({".gif[effort=1]", ".webp", ".tif"})) {
    EXPECT_TRUE(lossless(Save(AsVips(photo_), suffix))) << suffix;
    EXPECT_FALSE(lossless(Save(frames, suffix))) << suffix;
  }
  const std::string png = Save(AsVips(photo_), ".png");
  const std::string jpeg = Save(AsVips(photo_), ".jpg");
  const std::string pgm = "P5 1 1 255 a";
  EXPECT_TRUE(lossless(png) && lossless(jpeg) && lossless(pgm));
  EXPECT_FALSE(lossless(WithChunk(png, "acTL", std::string("\0\0\0\2\0\0\0\0", 8))));
  EXPECT_FALSE(lossless(jpeg + jpeg));
  EXPECT_FALSE(lossless(pgm + pgm));
  EXPECT_FALSE(lossless(Save(Deepened(AsVips(grey_), 100), ".png")));
  EXPECT_FALSE(lossless(Save(AsVips(photo_).zoom(2, 2), ".png")));
  EXPECT_FALSE(lossless(Save(AsVips(photo_).bandjoin(200), ".png")));
}

TEST_F(Decoding, RefusesTooManyRowsOrScansAndPassesOverText) {
  EXPECT_TRUE(Fails(DecodeImage(Bmp(1, 500'001, 8, 1, {"\0\1", 2})), Code::kInvalidArgument,
                    "500000 a side"));
  std::string jpeg = Save(AsVips(photo_), ".jpg[interlace]");
  const size_t last = jpeg.rfind("\xff\xda");
  const std::string scan = jpeg.substr(last, jpeg.size() - 2 - last);
  for (int i = 0; i < imaging::kMaxJpegScans; ++i) jpeg.insert(last, scan);
  EXPECT_TRUE(Fails(DecodeImage(jpeg), Code::kInvalidArgument, "100 scans"));

  const std::string png = Save(AsVips(photo_), ".png[strip]");
  const std::string with_text = WithChunk(WithChunk(png, "zTXt", "any"), "iTXt", "text");
  EXPECT_EQ(Ok(imaging::RunPreflight(with_text, imaging::Format::kPng)).rewritten, png);
}

TEST_F(Decoding, ShrinksLargeImagesAndKeepsTinyOnes) {
  const Picture expected = ResizeToFit(photo_, imaging::kPictureSide);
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
