#include "bench/made_up_landmarks.h"

#include "core/base/random.h"
#include "core/copies/probes.h"

namespace bocage::bench {

MadeUpLandmarks::MadeUpLandmarks(std::span<const Picture> pictures) {
  for (const Picture& picture : pictures) {
    const std::vector<copies::Point> points =
        copies::FindPoints(ToGrey(picture), copies::Density::kQuery);
    for (int tilt = -1; tilt <= 1; ++tilt) {
      const copies::Turner turn(tilt * copies::kTiltStep);
      for (const copies::Point& point : points) {
        copies::SignCode code = copies::SignsOf(turn(point.harmonics));
        for (int symmetry = 0; symmetry < copies::kSymmetries; ++symmetry) {
          if (symmetry == copies::kSymmetries / 2) code = copies::Flipped(code);
          pool_.push_back(copies::Landmark::Of(code, copies::Place::Of(point)));
          code = copies::QuarterTurned(code);
        }
      }
    }
  }
}

copies::Landmarks MadeUpLandmarks::Make(uint64_t number) const {
  Random random(number, Purpose::kExampleOrder);
  copies::Landmarks landmarks = {384, 256};
  landmarks.points.resize(copies::kMostStoredPoints);
  for (copies::Landmark& point : landmarks.points) point = pool_[random.Below(pool_.size())];
  for (copies::Landmark& point : landmarks.points) {
    copies::SignCode code = copies::SignCode{point.detail} << copies::kKeyBits | point.key;
    // Only the detail changes, or the buckets would be more even than real ones.
    for (int i = 0; i < 3; ++i) {
      code ^= copies::SignCode{1} << (copies::kKeyBits + random.Below(copies::kDetailBits));
    }
    point = copies::Landmark::Of(code, point.place);
  }
  return landmarks;
}

}  // namespace bocage::bench
