// Backbones in ONNX. A *package* is one as it is stored and sent: the ONNX file, how to feed it and
// how to read its output. A backbone's digest is its package's.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/backbone/backbone.h"

namespace bocage::onnx {

inline constexpr int64_t kMaxModelBytes = 400'000'000;

// Vets a model and tries it out. Fails with INVALID_ARGUMENT and the reason, or with
// NO_BACKBONE_RUNTIME.
StatusOr<std::string> MakePackage(std::string_view model, std::string_view preprocessor_config);

// Gives the backbone that has this digest. A process holds each only once, for as long as anyone
// uses it; `fetch` is called for its package if nobody does. The package need not be trusted.
StatusOr<BackbonePointer> LoadBackbone(const std::string& digest,
                                       const std::function<StatusOr<std::string>()>& fetch);

}  // namespace bocage::onnx
