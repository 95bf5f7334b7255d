#include "imaging/vips.h"

#include <algorithm>
#include <mutex>

namespace bocage::imaging {

void StartVips() {
  static std::once_flag started;
  std::call_once(started, [] {
    // Its warnings name no file. Whatever matters comes back as an error.
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING, [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {},
        nullptr);
    if (VIPS_INIT("bocage") != 0) vips_error_exit("cannot start libvips");
    // We spread whole images over threads, and never ask for one twice.
    vips_concurrency_set(1);
    vips_cache_set_max(0);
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

Picture Render(const vips::VImage& image) {
  const Window region(vips_region_new(image.get_image()), g_object_unref);
  Picture picture(image.width(), image.height(), image.bands());
  const VipsRect all = {0, 0, picture.width, picture.height};
  if (region == nullptr || vips_region_prepare(region.get(), &all) != 0) throw vips::VError();
  for (int y = 0; y < picture.height; ++y) {
    std::copy_n(VIPS_REGION_ADDR(region.get(), 0, y), picture.width * picture.channels,
                picture.Row(y));
  }
  return picture;
}

}  // namespace bocage::imaging
