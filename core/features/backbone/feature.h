#pragma once

#include "core/backbone/pooled_vector.h"
#include "core/features/similar/descriptor.h"

namespace bocage {

// What is stored of a backbone's view of a picture.
struct BackboneFeature {
  static StatusOr<BackboneFeature> Of(const Backbone& backbone, const Picture& picture);

  void Write(ByteWriter& writer) const { writer.Put(descriptor, pooled); }
  static BackboneFeature Read(ByteReader& reader) {
    return {similar::Descriptor::Read(reader), PooledVector::Read(reader)};
  }

  similar::Descriptor descriptor;  // In the form that the index of similar images takes.
  PooledVector pooled;             // Saves training from running the network again.
};

}  // namespace bocage
