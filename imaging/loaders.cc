#include "imaging/loaders.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "imaging/heif.h"
#include "imaging/tiff.h"
#include "imaging/tones.h"
#include "imaging/vips.h"

namespace bocage::imaging {
namespace {

using vips::VImage;

constexpr int kMaxJpegShrink = 8;

const char* OperationFor(Format format) {
  constexpr auto kOperations = std::to_array<const char*>(
      {"jpegload_buffer", "pngload_buffer", "webpload_buffer", "tiffload_buffer", "gifload_buffer",
       nullptr, "ppmload_source", nullptr, nullptr, "jxlload_buffer", "jp2kload_buffer"});
  return kOperations[static_cast<int>(format)];
}

// libvips would pass BMP to ImageMagick, which chooses among a hundred decoders for itself, and
// keeps large images in temporary files.
VImage LoadBmp(std::string_view file) {
  const std::unique_ptr<GdkPixbufLoader, void (*)(gpointer)> loader(
      gdk_pixbuf_loader_new_with_type("bmp", nullptr), g_object_unref);
  if (loader == nullptr)
    throw std::runtime_error("the installation is incomplete: gdk-pixbuf finds no loader for BMP");
  // A write that fails closes the loader.
  if (gdk_pixbuf_loader_write(loader.get(), reinterpret_cast<const guchar*>(file.data()),
                              file.size(), nullptr) == FALSE ||
      gdk_pixbuf_loader_close(loader.get(), nullptr) == FALSE) {
    throw vips::VError();
  }
  GdkPixbuf* pixbuf = gdk_pixbuf_loader_get_pixbuf(loader.get());
  if (pixbuf == nullptr) throw vips::VError();

  // libvips knows no padding at the ends of rows, so they close up in place.
  const int width = gdk_pixbuf_get_width(pixbuf);
  const int height = gdk_pixbuf_get_height(pixbuf);
  const int bands = gdk_pixbuf_get_n_channels(pixbuf);
  const size_t row_bytes = size_t{1} * width * bands;
  const size_t stride = gdk_pixbuf_get_rowstride(pixbuf);
  guchar* pixels = gdk_pixbuf_get_pixels(pixbuf);
  for (int y = 1; y < height && stride != row_bytes; ++y) {
    std::copy(pixels + y * stride, pixels + y * stride + row_bytes, pixels + y * row_bytes);
  }
  const VImage image =
      VImage::new_from_memory(pixels, row_bytes * height, width, height, bands, VIPS_FORMAT_UCHAR);
  g_object_set_data_full(&image.get_object()->parent_instance, "pixbuf", g_object_ref(pixbuf),
                         g_object_unref);
  return image.copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
}

class VipsLoader final : public Loader {
 public:
  VipsLoader(std::string_view file, Format format, bool strict);

  Size size() const override { return size_; }
  bool IsSideways() const override;
  int orientation() const override;
  int64_t HeldBytes() const override;
  int frames() const override;
  bool IsPlainEightBit() const override;
  Picture Read(int side) const override;
  bool EndsInFiller() const override;

 private:
  // The first frame, as ToFullRange gives it, to be read from top to bottom, once. It is smaller by
  // up to `max_shrink` where that is quicker to decode.
  VImage Pixels(int max_shrink) const;
  VImage Reopen(int max_shrink) const;
  VImage Open(vips::VOption* options) const;
  // A number of the header's, or zero.
  int Property(const char* name) const;
  int64_t DecoderBytes(int64_t pixels, int64_t pixel_bytes) const;

  std::string_view file_;
  Format format_;
  bool strict_;
  std::optional<Heif> heif_;
  std::optional<Tiff> tiff_;
  VImage header_;  // Null for BMP.
  Size size_{};
};

VipsLoader::VipsLoader(std::string_view file, Format format, bool strict)
    : file_(file), format_(format), strict_(strict) {
  if (format == Format::kJpegXl) EnableJpegXl();
  if (format == Format::kTiff) tiff_.emplace(file);
  if (format == Format::kHeic || format == Format::kAvif) heif_.emplace(file);
  if (format == Format::kBmp) {
    size_ = SizeOfBmp(file);
    return;
  }
  header_ = heif_                            ? heif_->Header()
            : tiff_ && tiff_->IsBeyondVips() ? tiff_->Header()
                                             : Open(VImage::option());
  size_ = {header_.width(), header_.height()};
}

bool VipsLoader::IsSideways() const {
  return !header_.is_null() && vips_image_get_orientation_swap(header_.get_image()) != 0;
}

int VipsLoader::orientation() const {
  return header_.is_null() ? 1 : vips_image_get_orientation(header_.get_image());
}

int VipsLoader::Property(const char* name) const {
  return header_.is_null() || header_.get_typeof(name) == 0 ? 0 : header_.get_int(name);
}

int VipsLoader::frames() const {
  // The pages of JPEG 2000 are its resolutions.
  return format_ == Format::kJpeg2000 ? 1 : std::max(1, Property(VIPS_META_N_PAGES));
}

bool VipsLoader::IsPlainEightBit() const {
  if (format_ == Format::kBmp) return true;
  // These may hold depth maps, gain maps, layers or frames that their decoders do not tell of.
  if (format_ >= Format::kHeic || Property(VIPS_META_N_SUBIFDS) > 0) return false;
  const VipsInterpretation kind = header_.interpretation();
  return header_.format() == VIPS_FORMAT_UCHAR &&
         (kind == VIPS_INTERPRETATION_B_W || kind == VIPS_INTERPRETATION_sRGB) &&
         (!tiff_ || tiff_->WithoutOtherBands(header_).bands() == header_.bands());
}

int64_t VipsLoader::HeldBytes() const {
  const int64_t pixels = size_.width * size_.height;
  if (format_ == Format::kBmp) return 4 * pixels;
  const auto pixel_bytes = static_cast<int64_t>(VIPS_IMAGE_SIZEOF_PEL(header_.get_image()));
  // Rows wait in caches along the way, even where the decoder gives them one by one.
  constexpr int64_t kCachedRows = 1024;
  const int64_t rows =
      NeedsStatistics(header_) ? size_.height : std::min(size_.height, kCachedRows);
  return size_.width * rows * pixel_bytes + DecoderBytes(pixels, pixel_bytes);
}

int64_t VipsLoader::DecoderBytes(int64_t pixels, int64_t pixel_bytes) const {
  switch (format_) {
    case Format::kJpeg:  // Two bytes for each coefficient.
    case Format::kPng:   // libpng's image, and libvips's copy.
      return Property("interlaced") != 0 ? 2 * pixels * pixel_bytes : 0;
    case Format::kWebp:
      return 5 * pixels;
    case Format::kGif:  // The frame, and the one to go back to.
      return 8 * pixels;
    case Format::kHeic:
    case Format::kAvif:  // The codec's planes, their copy, and two steps of conversion.
      return 4 * pixels * pixel_bytes;
    case Format::kJpegXl:
    case Format::kJpeg2000:  // Two sets of 32-bit planes, and the image.
      return pixels * (8 * header_.bands() + pixel_bytes);
    default:
      if (!tiff_) return pixels * pixel_bytes;
      // The header may claim a tile of any size. libvips keeps two rows of them.
      return std::max(2 * std::min(tiff_->BlockBytes(), int64_t{1} << 40), pixels * pixel_bytes);
  }
}

VImage VipsLoader::Pixels(int max_shrink) const {
  if (format_ == Format::kBmp) return LoadBmp(file_);
  if (heif_) return ToFullRange(heif_->Pixels(), {.white = heif_->white()});
  if (tiff_) {
    if (!tiff_->HasEveryBlock()) throw vips::VError();
    return ToFullRange(tiff_->WithoutOtherBands(tiff_->IsBeyondVips() ? tiff_->Pixels() : header_),
                       tiff_->meaning());
  }
  VImage image = max_shrink > 1 ? Reopen(max_shrink) : header_;
  SampleMeaning meaning;
  if (format_ == Format::kPnm && image.get_typeof("ppm-max-value") != 0) {
    const double white = image.get_double("ppm-max-value");
    if (white >= 1 && white < 65535) meaning.white = white;
  }
  // Of a satellite's many bands, viewers show three.
  if (image.bands() > 4 && image.interpretation() != VIPS_INTERPRETATION_CMYK) {
    image = image.extract_band(0, VImage::option()->set("n", 3));
  }
  return ToFullRange(image, meaning);
}

Picture VipsLoader::Read(int side) const {
  VImage image =
      Pixels(RoughShrink(static_cast<int>(size_.width), static_cast<int>(size_.height), side));
  const bool has_alpha = image.has_alpha();
  const int colours = image.bands() - 1;
  if (has_alpha) image = OnWhite(image).bandjoin(image[colours]);
  if (const int shrink = RoughShrink(image.width(), image.height(), side); shrink > 1) {
    image = image.shrink(std::min(shrink, image.width()), std::min(shrink, image.height()));
  }
  const auto upright = [](const VImage& part) {
    return Render(vips_image_get_orientation(part.get_image()) > 1 ? part.copy_memory().autorot()
                                                                   : part);
  };
  std::vector<uint8_t> opacity;
  if (has_alpha) {
    image = image.copy_memory();  // The file can be read only once.
    opacity = upright(OpacityOf(image)).pixels;
    image = image.extract_band(0, VImage::option()->set("n", colours));
  }
  Picture picture = upright(ToEightBits(image));
  picture.opacity = std::move(opacity);
  return picture;
}

bool VipsLoader::EndsInFiller() const {
  const VImage image = Reopen(kMaxJpegShrink);
  const Picture corner = Render(image.crop(image.width() - 1, image.height() - 1, 1, 1));
  return std::ranges::all_of(corner.pixels, [](int level) { return level == 127 || level == 128; });
}

VImage VipsLoader::Reopen(int max_shrink) const {
  const auto shrink =
      static_cast<unsigned>(std::min<int64_t>({max_shrink, size_.width, size_.height}));
  vips::VOption* options = VImage::option();
  if (format_ == Format::kJpeg) {
    options->set("shrink", std::min(static_cast<int>(std::bit_floor(shrink)), kMaxJpegShrink));
  }
  if (format_ == Format::kWebp) options->set("scale", 1.0 / shrink);
  if (format_ == Format::kJpeg2000) {
    const int halvings = static_cast<int>(std::bit_width(shrink)) - 1;
    options->set("page", std::clamp(Property(VIPS_META_N_PAGES) - 1, 0, halvings));
  }
  // Or libvips would keep a large one in a temporary file.
  if (format_ == Format::kJpegXl || (format_ == Format::kPng && Property("interlaced") != 0)) {
    options->set("memory", true);
  }
  return Open(options);
}

VImage VipsLoader::Open(vips::VOption* options) const {
  VImage image;
  options->set("out", &image)
      ->set("access", VIPS_ACCESS_SEQUENTIAL)
      ->set("fail_on", strict_ ? VIPS_FAIL_ON_WARNING : VIPS_FAIL_ON_TRUNCATED);
  if (format_ == Format::kPnm) {
    options->set("source", vips::VSource(vips_source_new_from_memory(file_.data(), file_.size())));
  } else {
    VipsBlob* blob = vips_blob_new(nullptr, file_.data(), file_.size());
    options->set("buffer", blob);
    vips_area_unref(&blob->area);
  }
  VImage::call(OperationFor(format_), options);
  return image;
}

}  // namespace

std::unique_ptr<Loader> OpenLoader(std::string_view file, Format format, bool strict) {
  return std::make_unique<VipsLoader>(file, format, strict);
}

}  // namespace bocage::imaging
