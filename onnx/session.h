#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnx/runtime.h"

namespace bocage::onnx {

struct Tensor {
  std::vector<int64_t> shape;
  std::vector<float> values;
};

// A network that is ready to run. It runs on its caller's thread, and on any number at once.
class Session {
 public:
  // `model` has been vetted.
  static StatusOr<Session> Open(std::string_view model);

  StatusOr<Tensor> Run(const std::string& input_name, Tensor input,
                       const std::string& output_name) const;

 private:
  template <typename T>
  using Owned = std::unique_ptr<T, void (*)(T*)>;

  Session(const Runtime& runtime, Owned<OrtSession> session)
      : runtime_(&runtime), session_(std::move(session)) {}

  StatusOr<Tensor> Copy(OrtValue* value) const;

  const Runtime* runtime_;
  Owned<OrtSession> session_;
};

}  // namespace bocage::onnx
