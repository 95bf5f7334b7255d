// What libvips leaves out of TIFF: the meaning of the samples, and the layouts that it cannot read.
// For this folder only.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "imaging/formats.h"
#include "imaging/tones.h"
#include "imaging/vips.h"

struct tiff;

namespace bocage::imaging {

// The first page of a TIFF file, whose bytes it shares. Throws vips::VError for a damaged one.
class Tiff {
 public:
  explicit Tiff(std::string_view file);
  Tiff(const Tiff&) = delete;
  Tiff& operator=(const Tiff&) = delete;

  // Samples that are not whole bytes, half and double floats, and tiles of separate planes.
  bool IsBeyondVips() const;

  // For those: an image with the size, bands and metadata of the page, and one with its pixels too.
  vips::VImage Header() const;
  vips::VImage Pixels() const;

  // The bytes of one decoded strip or tile.
  int64_t BlockBytes() const;

  SampleMeaning meaning() const;

  // Keeps the colour bands and the alpha band. libvips takes any extra band for alpha.
  vips::VImage WithoutOtherBands(const vips::VImage& image) const;

  // Whether every strip or tile lies within the file. Later versions of libvips fill in the others.
  bool HasEveryBlock() const;

 private:
  struct Cursor {
    std::string_view file;
    uint64_t place = 0;
    bool ran_out = false;
  };

  template <typename T>
  T Field(uint32_t tag) const;
  VipsBandFormat StoredFormat() const;
  vips::VImage WithMetadata(const vips::VImage& samples) const;

  Cursor cursor_;
  std::unique_ptr<tiff, void (*)(tiff*)> tiff_;
  int bits_;
  int bands_;
  int sample_format_;
};

}  // namespace bocage::imaging
