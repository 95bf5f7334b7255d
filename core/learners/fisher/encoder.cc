#include "core/learners/fisher/encoder.h"

#include <vector>

namespace bocage::fisher {

void Encoder::Describe(const Picture& picture, int16_t* vector, const Observer& observer) const {
  thread_local CellPyramid pyramid;
  thread_local std::vector<Patch> patches;
  MakeCells(picture, colour, pyramid);
  for (int i = 0; i < kFamilyCount; ++i) {
    FindPatches(pyramid, kFamilies[i], patches);
    std::vector<uint8_t> codes(patches.size());
    codebooks[i].Describe(kFamilies[i], patches, vector + FirstOf(i), codes.data());
    if (observer) observer(i, patches, codes.data());
  }
}

void Encoder::Write(ByteWriter& writer) const {
  writer.Put(uint8_t{colour});
  for (const Codebook& codebook : codebooks) writer.Put(codebook);
}

Encoder Encoder::Read(ByteReader& reader) {
  const auto colour = reader.Get<uint8_t>();
  reader.Require(colour <= 1);
  Encoder encoder{.colour = colour == 1};
  for (int i = 0; i < kFamilyCount; ++i)
    encoder.codebooks[i] = Codebook::Read(reader, kFamilies[i]);
  return encoder;
}

}  // namespace bocage::fisher
