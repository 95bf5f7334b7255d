#include "imaging/decode.h"
#include "imaging/encode.h"
#include "imaging/preflight.h"
#include "tests/imaging/saved.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

TEST(FileFacts, AJpegTellsTheQualityThatItWasSavedAt) {
  Random random = Seeded(1);
  const std::string png = imaging::EncodePng(Blobs(40, 30, 3, random));
  const imaging::DecodedImage lossless = Ok(imaging::DecodeImage(png));
  EXPECT_EQ(lossless.format, "PNG");
  EXPECT_EQ(lossless.jpeg_quality, 0);
  const auto image = vips::VImage::new_from_buffer(png, "");
  for (const int quality : {10, 35, 50, 75, 92, 99, 100}) {
    for (const char* more : {"", ",interlace"}) {
      const imaging::DecodedImage decoded =
          Ok(imaging::DecodeImage(Save(image, fmt::format(".jpg[Q={}{}]", quality, more))));
      EXPECT_EQ(decoded.format, "JPEG");
      EXPECT_EQ(decoded.jpeg_quality, quality);
    }
  }
}

TEST(FileFacts, TheLuminanceTableIsFoundAmongOthersAndAtEitherDepth) {
  const std::string chrominance = '\x01' + std::string(64, '\x63');
  std::string deep_ones = "\x10";
  for (int i = 0; i < 64; ++i) deep_ones += {'\0', '\1'};
  EXPECT_EQ(imaging::QualityOfTables(chrominance + deep_ones), 100);
  EXPECT_EQ(imaging::QualityOfTables(chrominance), std::nullopt);
  EXPECT_EQ(imaging::QualityOfTables(deep_ones.substr(0, 100)), std::nullopt);
}

}  // namespace
}  // namespace bocage::test
