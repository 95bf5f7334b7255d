// Hands a file to the one decoder of its format, so that none for PDF, SVG or the like ever runs.
// For this folder only.
#pragma once

#include <memory>
#include <string_view>

#include "imaging/formats.h"
#include "imaging/vips_module.h"

namespace bocage::imaging {

// VipsModule::Open. It and the loader throw vips::VError for a damaged file.
std::unique_ptr<Loader> OpenLoader(std::string_view file, Format format, bool strict);

}  // namespace bocage::imaging
