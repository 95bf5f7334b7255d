// What is kept of a picture in order to find its copies.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/picture.h"
#include "core/copies/points.h"

namespace bocage::copies {

// Where a point lies, to a 64th of the width and the height, and its even level.
struct Place {
  static constexpr int kBits = 15;
  static constexpr int kSteps = 64;

  static Place Of(const Point& point);

  // As shares of the width and the height.
  double x() const { return (bits % kSteps + 0.5) / kSteps; }
  double y() const { return (bits / kSteps % kSteps + 0.5) / kSteps; }
  int level() const { return bits / (kSteps * kSteps) * 2; }

  auto operator<=>(const Place&) const = default;

  uint16_t bits;
};

struct Landmark {
  static Landmark Of(SignCode code, Place place) { return {DetailOf(code), KeyOf(code), place}; }

  bool operator==(const Landmark&) const = default;

  uint32_t detail;
  uint16_t key;
  Place place;
};

struct Landmarks {
  static Landmarks Of(const Picture& picture);

  void Write(ByteWriter& writer) const;
  static Landmarks Read(ByteReader& reader);

  bool operator==(const Landmarks&) const = default;

  uint16_t width = 0;  // Of the picture.
  uint16_t height = 0;
  std::vector<Landmark> points;  // At most kMostStoredPoints; none if the picture is blank.
};

}  // namespace bocage::copies
