#include <memory>
#include <string>

#include "imaging/loaders.h"
#include "imaging/vips.h"
#include "imaging/vips_module.h"

namespace bocage::imaging {
namespace {

bool Try(const std::function<void()>& decode) {
  try {
    decode();
    return true;
  } catch (const vips::VError&) {
    // All threads share libvips's error text, so it may speak of another file.
    vips_error_clear();
    return false;
  }
}

std::string SavePng(const Picture& picture) {
  VipsBlob* blob = AsVips(picture).pngsave_buffer(vips::VImage::option()->set("strip", true));
  std::string bytes(static_cast<const char*>(blob->area.data), blob->area.length);
  vips_area_unref(&blob->area);
  return bytes;
}

Picture RenderText(const std::string& text, int size) {
  using Text = std::unique_ptr<char, void (*)(gpointer)>;
  static const GRegex* const kBreaks =
      g_regex_new(R"([\p{Cc}\p{Zl}\p{Zp}])", G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, nullptr);
  const Text line(g_regex_replace_literal(kBreaks, text.data(), std::ssize(text), 0, " ",
                                          G_REGEX_MATCH_DEFAULT, nullptr),
                  g_free);
  // libvips takes its text for markup.
  const Text plain(g_markup_escape_text(line.get(), -1), g_free);
  const std::string font = "DejaVu Sans " + std::to_string(size) + "px";
  return Render(vips::VImage::text(plain.get(), vips::VImage::option()->set("font", font.c_str())));
}

}  // namespace

const VipsModule* StartVipsModule() {
  static constexpr VipsModule kModule{
      .Try = Try, .Open = OpenLoader, .EncodePng = SavePng, .RenderText = RenderText};
  StartVips();
  return &kModule;
}

}  // namespace bocage::imaging
