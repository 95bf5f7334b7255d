#include "imaging/vips.h"

#include <dlfcn.h>
#include <gmodule.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

namespace bocage::imaging {

void StartVips() {
  static std::once_flag started;
  std::call_once(started, [] {
    // Its warnings name no file. Whatever matters comes back as an error.
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING, [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {},
        nullptr);
    // From its home it would load every module, with ImageMagick, Poppler and video encoders.
    g_setenv("VIPSHOME", "/dev/null", TRUE);
    if (VIPS_INIT("bocage") != 0) vips_error_exit("cannot start libvips");
    // We spread whole images over threads, and never ask for one twice.
    vips_concurrency_set(1);
    vips_cache_set_max(0);
  });
}

void EnableJpegXl() {
  static std::once_flag enabled;
  std::call_once(enabled, [] {
    Dl_info library{};
    dladdr(vips_version_string(), &library);  // The text lies in libvips's own file.
    const auto module = std::filesystem::path(library.dli_fname).parent_path() /
                        ("vips-modules-" + std::to_string(vips_version(0)) + "." +
                         std::to_string(vips_version(1))) /
                        "vips-jxl.so";
    // A libvips that has the format built in has no such file.
    g_module_open(module.c_str(), G_MODULE_BIND_LAZY);
  });
}

vips::VImage AsVips(const Picture& picture) {
  StartVips();
  return vips::VImage::new_from_memory(const_cast<uint8_t*>(picture.pixels.data()),
                                       picture.pixels.size(), picture.width, picture.height,
                                       picture.channels, VIPS_FORMAT_UCHAR)
      .copy(vips::VImage::option()->set("interpretation", picture.channels == 1
                                                              ? VIPS_INTERPRETATION_B_W
                                                              : VIPS_INTERPRETATION_sRGB));
}

vips::VImage NewImage(int width, int height, int bands, VipsBandFormat format) {
  vips::VImage image = vips::VImage::new_memory();
  vips_image_init_fields(image.get_image(), width, height, bands, format, VIPS_CODING_NONE,
                         VIPS_INTERPRETATION_MULTIBAND, 1, 1);
  if (vips_image_write_prepare(image.get_image()) != 0) throw vips::VError();
  return image;
}

void RenderTo(const vips::VImage& image, uint8_t* samples) {
  const std::unique_ptr<VipsRegion, void (*)(gpointer)> region(vips_region_new(image.get_image()),
                                                               g_object_unref);
  const VipsRect all = {0, 0, image.width(), image.height()};
  if (region == nullptr || vips_region_prepare(region.get(), &all) != 0) throw vips::VError();
  for (int y = 0; y < all.height; ++y) {
    samples = std::copy_n(VIPS_REGION_ADDR(region.get(), 0, y),
                          VIPS_IMAGE_SIZEOF_LINE(image.get_image()), samples);
  }
}

Picture Render(const vips::VImage& image) {
  if (image.format() != VIPS_FORMAT_UCHAR) throw vips::VError();
  Picture picture(image.width(), image.height(), image.bands());
  RenderTo(image, picture.pixels.data());
  return picture;
}

}  // namespace bocage::imaging
