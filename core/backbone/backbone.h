// A backbone is a pretrained network that turns a picture into a map of features. This is what the
// algorithms see of one; onnx/ runs it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/image/picture.h"

namespace bocage {

struct FeatureMap {
  std::span<const float> Cell(int column, int row) const {
    return std::span(cells).subspan(static_cast<size_t>(row * columns + column) * channels,
                                    channels);
  }

  // The whole picture as a vector of length one: the mean of the cells, and then any class token.
  std::vector<float> Pool() const;

  int columns = 0;
  int rows = 0;
  int channels = 0;
  std::vector<float> cells;        // Row after row, with each cell's channels together.
  std::vector<float> class_token;  // Only a transformer may have one.
};

// Thread-safe.
class Backbone {
 public:
  static constexpr int kMaxChannels = 4096;
  static constexpr int kMaxVectorSize = 2 * kMaxChannels;

  struct Shape {
    int32_t width = 0;  // Of the pictures that it was made for.
    int32_t height = 0;
    int32_t stride = 0;  // A cell's side in pixels, if it takes any multiples of that; else zero.
  };

  Backbone(std::string digest, Shape shape) : digest_(std::move(digest)), shape_(shape) {}
  virtual ~Backbone() = default;

  // What it is stored under, in hexadecimal.
  const std::string& digest() const { return digest_; }
  const Shape& shape() const { return shape_; }
  bool takes_any_size() const { return shape_.stride > 0; }

  // Stretches the whole picture to `scale` times the usual size, or as near as the network takes.
  StatusOr<FeatureMap> Map(const Picture& picture, float scale = 1) const;

  // The picture has a size that the network takes. Every value of the map is finite.
  virtual StatusOr<FeatureMap> Run(const Picture& picture) const = 0;

 private:
  std::string digest_;
  Shape shape_;
};

using BackbonePointer = std::shared_ptr<const Backbone>;

// Fetches the backbone that has this digest.
using BackboneSource = std::function<StatusOr<BackbonePointer>(const std::string& digest)>;

// Scales a vector to this length, unless it is zero.
void SetLength(std::span<float> vector, float length);

}  // namespace bocage
