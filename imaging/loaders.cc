#include "imaging/loaders.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include "imaging/tones.h"

namespace bocage::imaging {
namespace {

using vips::VImage;

constexpr int kMostJpegShrink = 8;

const char* OperationFor(Format format) {
  constexpr auto kOperations = std::to_array<const char*>(
      {"jpegload_buffer", "pngload_buffer", "webpload_buffer", "tiffload_buffer", "gifload_buffer",
       nullptr, "ppmload_source", "heifload_buffer", "heifload_buffer"});
  return kOperations[static_cast<int>(format)];
}

// libvips would pass BMP to ImageMagick, which chooses among a hundred decoders for itself, and
// keeps large images in temporary files.
VImage LoadBmp(std::string_view file) {
  const std::unique_ptr<GdkPixbufLoader, void (*)(gpointer)> loader(
      gdk_pixbuf_loader_new_with_type("bmp", nullptr), g_object_unref);
  // A write that fails closes the loader.
  if (loader == nullptr ||
      gdk_pixbuf_loader_write(loader.get(), reinterpret_cast<const guchar*>(file.data()),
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

}  // namespace

Loader::Loader(std::string_view file, Format format, bool strict)
    : file_(file),
      format_(format),
      strict_(strict),
      header_(format == Format::kBmp ? VImage() : Open(VImage::option())),
      size_(format == Format::kBmp ? SizeOfBmp(file) : Size{header_.width(), header_.height()}) {}

bool Loader::IsSideways() const {
  return !header_.is_null() && vips_image_get_orientation_swap(header_.get_image()) != 0;
}

bool Loader::IsInterlaced() const {
  return header_.get_typeof("interlaced") != 0 && header_.get_int("interlaced") != 0;
}

int64_t Loader::HeldBytes() const {
  const int64_t pixels = size_.width * size_.height;
  if (format_ == Format::kBmp) return 4 * pixels;
  const auto pixel_bytes = static_cast<int64_t>(VIPS_IMAGE_SIZEOF_PEL(header_.get_image()));
  // Rows wait in caches along the way, even where the decoder gives them one by one.
  constexpr int64_t kCachedRows = 1024;
  const int64_t cached = size_.width * std::min(size_.height, kCachedRows) * pixel_bytes;
  switch (format_) {
    case Format::kJpeg:  // Two bytes for each coefficient.
    case Format::kPng:   // libpng's image, and libvips's copy.
      return cached + (IsInterlaced() ? 2 * pixels * pixel_bytes : 0);
    case Format::kWebp:
      return cached + 5 * pixels;
    case Format::kGif:  // The frame, and the one to go back to.
      return cached + 8 * pixels;
    case Format::kHeic:
    case Format::kAvif:  // The codec's planes, their copy, and two steps of conversion.
      return cached + 4 * pixels * pixel_bytes;
    default:  // One strip or tile may be all of it.
      return cached + pixels * pixel_bytes;
  }
}

std::optional<double> Loader::FindHiddenWhite() const {
  // HEIC and AVIF state their depth.
  const bool may_hide =
      format_ == Format::kPng || format_ == Format::kTiff || format_ == Format::kPnm;
  if (!may_hide || !MayHideItsDepth(header_)) return std::nullopt;
  return FindWhite(Reopen(1));
}

VImage Loader::Pixels(int most_shrink) const {
  if (format_ == Format::kBmp) return LoadBmp(file_);
  return most_shrink > 1 ? Reopen(most_shrink) : header_;
}

bool Loader::EndsInFiller() const {
  const VImage image = Reopen(kMostJpegShrink);
  const Picture corner = Render(image.crop(image.width() - 1, image.height() - 1, 1, 1));
  return std::ranges::all_of(corner.pixels, [](int level) { return level == 127 || level == 128; });
}

VImage Loader::Reopen(int most_shrink) const {
  const auto shrink = static_cast<int>(std::min<int64_t>({most_shrink, size_.width, size_.height}));
  vips::VOption* options = VImage::option();
  if (format_ == Format::kJpeg) {
    options->set("shrink",
                 static_cast<int>(std::bit_floor<unsigned>(std::min(shrink, kMostJpegShrink))));
  }
  if (format_ == Format::kWebp) options->set("scale", 1.0 / shrink);
  // Or libvips would keep a large one in a temporary file.
  if (format_ == Format::kPng && IsInterlaced()) options->set("memory", true);
  return Open(options);
}

VImage Loader::Open(vips::VOption* options) const {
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

}  // namespace bocage::imaging
