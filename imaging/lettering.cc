#include "imaging/lettering.h"

#include <fmt/core.h>

#include <memory>

#include "imaging/vips.h"

namespace bocage::imaging {

Picture Lettering(const std::string& text, int size) {
  StartVips();
  // libvips takes its text for markup.
  const std::unique_ptr<char, void (*)(gpointer)> plain(g_markup_escape_text(text.c_str(), -1),
                                                        g_free);
  const std::string font = fmt::format("DejaVu Sans {}px", size);
  return Render(vips::VImage::text(plain.get(), vips::VImage::option()->set("font", font.c_str())));
}

}  // namespace bocage::imaging
