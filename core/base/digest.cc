#include "core/base/digest.h"

#include <absl/strings/escaping.h>
#include <openssl/sha.h>

namespace bocage {

std::string Digest(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

std::string Fingerprint(std::string_view bytes) { return absl::BytesToHexString(Digest(bytes)); }

}  // namespace bocage
