#pragma once

#include <string>
#include <string_view>

namespace bocage {

// The 32 bytes of SHA-256.
std::string Digest(std::string_view bytes);

// The digest in hexadecimal.
std::string Fingerprint(std::string_view bytes);

}  // namespace bocage
