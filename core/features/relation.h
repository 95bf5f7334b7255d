// How two pictures of the same thing stand to each other.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace bocage {

// How a picture stands to a better one, closest first.
enum class Relation : uint8_t {
  kIdentical,
  kDuplicate,  // A copy that adds nothing to it.
  kEdited,     // A copy that adds something: writing, other tones or colours, a view or detail.
  kShot,       // Another photograph of the same scene.
};

// What makes a copy differ from the better picture.
enum class Change : uint8_t {
  kResized,
  kRecompressed,
  kBlurred,
  kTurned,
  kMirrored,
  kStretched,
  kGrey,
  kFramed,
  kCropped,
  // A duplicate has none of the rest.
  kRetoned,     // Brightness or contrast differs throughout.
  kRecoloured,  // Colours differ, or it has some that the other lacks.
  kRetouched,   // Some part shows something else, such as a caption.
  kExtended,    // It shows more of the scene, or more detail.
  kPart,        // It is one picture of a collage, or a small cutting.
};
inline constexpr int kChangeCount = static_cast<int>(Change::kPart) + 1;

class Changes {
 public:
  constexpr Changes() = default;
  constexpr Changes(std::initializer_list<Change> changes) {
    for (const Change change : changes) Set(change);
  }

  constexpr void Set(Change change, bool present = true) {
    bits_ |= static_cast<unsigned>(present) << static_cast<int>(change);
  }
  bool Has(Change change) const { return HasAny({change}); }
  bool HasAny(Changes others) const { return (bits_ & others.bits_) != 0; }
  bool AddNothing() const { return bits_ >> static_cast<int>(Change::kRetoned) == 0; }

  bool operator==(const Changes&) const = default;

 private:
  unsigned bits_ = 0;
};

}  // namespace bocage
