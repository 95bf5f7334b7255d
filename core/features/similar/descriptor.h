#pragma once

#include <cstdint>

#include "core/base/bytes.h"
#include "core/features/similar/vector.h"
#include "core/image/picture.h"

namespace bocage::similar {

// All that the search for similar images keeps of a picture. It depends on that picture alone, and
// is the same on every machine.
struct Descriptor {
  static Descriptor Of(const Picture& picture);

  void Write(ByteWriter& writer) const;
  static Descriptor Read(ByteReader& reader);

  bool operator==(const Descriptor&) const = default;

  Vector vector{};
  // Of the pixels. It tells a picture from others with the same vector, and breaks ties in a way
  // that does not depend on rows.
  uint64_t checksum = 0;
};

// Not cryptographic: a collision would only move a result up the list.
uint64_t ChecksumOf(const Picture& picture);

}  // namespace bocage::similar
