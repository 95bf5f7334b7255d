#pragma once

#include <span>
#include <string_view>

namespace bocage::console {

// A file that is built into the binary.
struct Asset {
  std::string_view path;  // Such as "/index.html".
  std::string_view media_type;
  std::string_view content;
};

// The files of web/, and openapi.json. embed.cmake writes the definition.
std::span<const Asset> Assets();

}  // namespace bocage::console
