#include "onnx/session.h"

#include <functional>
#include <numeric>

namespace bocage::onnx {

StatusOr<Session> Session::Open(std::string_view model) {
  ASSIGN_OR_RETURN(const Runtime* runtime, Runtime::Get());
  const Runtime& ort = *runtime;
  OrtSessionOptions* options = nullptr;
  RETURN_IF_ERROR(ort.Check(ort[api::kCreateSessionOptions](&options)));
  const Owned<OrtSessionOptions> owned_options(options, ort[api::kReleaseSessionOptions]);
  // Our own threads take an image each, which scales better than sharing one.
  RETURN_IF_ERROR(ort.Check(ort[api::kSetIntraOpNumThreads](options, 1)));
  // Or bytes that also pass for the runtime's own format would be read as that, unvetted.
  RETURN_IF_ERROR(
      ort.Check(ort[api::kAddSessionConfigEntry](options, "session.load_model_format", "ONNX")));
  OrtSession* session = nullptr;
  RETURN_IF_ERROR(ort.Check(ort[api::kCreateSessionFromArray](ort.environment(), model.data(),
                                                              model.size(), options, &session)));
  return Session(ort, {session, ort[api::kReleaseSession]});
}

StatusOr<Tensor> Session::Run(const std::string& input_name, Tensor input,
                              const std::string& output_name) const {
  const Runtime& ort = *runtime_;
  OrtValue* given = nullptr;
  RETURN_IF_ERROR(ort.Check(ort[api::kCreateTensorWithData](
      ort.memory(), input.values.data(), input.values.size() * sizeof(float), input.shape.data(),
      input.shape.size(), kFloatType, &given)));
  const Owned<OrtValue> owned_input(given, ort[api::kReleaseValue]);
  const char* given_name = input_name.c_str();
  const char* wanted_name = output_name.c_str();
  OrtValue* output = nullptr;
  RETURN_IF_ERROR(ort.Check(
      ort[api::kRun](session_.get(), nullptr, &given_name, &given, 1, &wanted_name, 1, &output)));
  const Owned<OrtValue> owned_output(output, ort[api::kReleaseValue]);
  return Copy(output);
}

StatusOr<Tensor> Session::Copy(OrtValue* value) const {
  const Runtime& ort = *runtime_;
  OrtTensorInfo* info = nullptr;
  RETURN_IF_ERROR(ort.Check(ort[api::kGetTensorTypeAndShape](value, &info)));
  const Owned<OrtTensorInfo> owned_info(info, ort[api::kReleaseTensorInfo]);
  int type = 0;
  RETURN_IF_ERROR(ort.Check(ort[api::kGetTensorElementType](info, &type)));
  if (type != kFloatType)
    return Error(Code::kInvalidArgument, "its output is not of 32-bit floats");
  size_t rank = 0;
  RETURN_IF_ERROR(ort.Check(ort[api::kGetDimensionsCount](info, &rank)));
  Tensor tensor{std::vector<int64_t>(rank)};
  RETURN_IF_ERROR(ort.Check(ort[api::kGetDimensions](info, tensor.shape.data(), rank)));
  void* data = nullptr;
  RETURN_IF_ERROR(ort.Check(ort[api::kGetTensorMutableData](value, &data)));
  const auto* first = static_cast<const float*>(data);
  tensor.values.assign(first, first + std::accumulate(tensor.shape.begin(), tensor.shape.end(),
                                                      int64_t{1}, std::multiplies()));
  return tensor;
}

}  // namespace bocage::onnx
