#include "core/copies/landmarks.h"

namespace bocage::copies {

Place Place::Of(const Point& point) {
  const auto column = static_cast<int>(point.x * kSteps);
  const auto row = static_cast<int>(point.y * kSteps);
  return {static_cast<uint16_t>((point.level / 2 * kSteps + row) * kSteps + column)};
}

Landmarks Landmarks::Of(const Picture& picture) {
  Landmarks landmarks{static_cast<uint16_t>(picture.width), static_cast<uint16_t>(picture.height)};
  for (const Point& point : FindPoints(ToGrey(picture), Density::kStored)) {
    landmarks.points.push_back(Landmark::Of(SignsOf(point.harmonics), Place::Of(point)));
  }
  return landmarks;
}

void Landmarks::Write(ByteWriter& writer) const {
  writer.Put(width);
  writer.Put(height);
  writer.PutVector(points);
}

Landmarks Landmarks::Read(ByteReader& reader) {
  Landmarks landmarks;
  landmarks.width = reader.Get<uint16_t>();
  landmarks.height = reader.Get<uint16_t>();
  landmarks.points = reader.GetVector<Landmark>();
  reader.Require(landmarks.points.size() <= kMostStoredPoints);
  reader.Require(landmarks.points.empty() || (landmarks.width > 0 && landmarks.height > 0));
  for (const Landmark& point : landmarks.points) {
    reader.Require(point.detail >> kDetailBits == 0 && point.place.bits >> Place::kBits == 0);
  }
  return landmarks;
}

}  // namespace bocage::copies
