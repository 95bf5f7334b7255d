// ONNX Runtime, which is loaded when it is first needed, so that all else works without it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/status.h"

namespace bocage::onnx {

// The runtime's opaque types.
struct OrtEnv;
struct OrtMemoryInfo;
struct OrtSession;
struct OrtSessionOptions;
struct OrtStatus;
struct OrtTensorInfo;
struct OrtValue;

// A function of the C API, by its place in the table that the library gives out. That table only
// ever grows at its end. Its makers' Python package has the library but no header.
template <int kPlace, typename Signature>
struct Entry {};

namespace api {

inline constexpr Entry<2, const char*(const OrtStatus*)> kGetErrorMessage;
inline constexpr Entry<3, OrtStatus*(int log_level, const char* log_id, OrtEnv**)> kCreateEnv;
inline constexpr Entry<6, OrtStatus*(const OrtEnv*)> kDisableTelemetryEvents;
inline constexpr Entry<8, OrtStatus*(const OrtEnv*, const void* model, size_t bytes,
                                     const OrtSessionOptions*, OrtSession**)>
    kCreateSessionFromArray;
inline constexpr Entry<9, OrtStatus*(OrtSession*, const void* options, const char* const* names,
                                     const OrtValue* const* inputs, size_t input_count,
                                     const char* const* output_names, size_t output_count,
                                     OrtValue** outputs)>
    kRun;
inline constexpr Entry<10, OrtStatus*(OrtSessionOptions**)> kCreateSessionOptions;
inline constexpr Entry<24, OrtStatus*(OrtSessionOptions*, int)> kSetIntraOpNumThreads;
inline constexpr Entry<49, OrtStatus*(const OrtMemoryInfo*, void* data, size_t bytes,
                                      const int64_t* shape, size_t rank, int type, OrtValue**)>
    kCreateTensorWithData;
inline constexpr Entry<51, OrtStatus*(OrtValue*, void**)> kGetTensorMutableData;
inline constexpr Entry<60, OrtStatus*(const OrtTensorInfo*, int*)> kGetTensorElementType;
inline constexpr Entry<61, OrtStatus*(const OrtTensorInfo*, size_t*)> kGetDimensionsCount;
inline constexpr Entry<62, OrtStatus*(const OrtTensorInfo*, int64_t*, size_t)> kGetDimensions;
inline constexpr Entry<65, OrtStatus*(const OrtValue*, OrtTensorInfo**)> kGetTensorTypeAndShape;
inline constexpr Entry<69, OrtStatus*(int allocator, int memory, OrtMemoryInfo**)>
    kCreateCpuMemoryInfo;
inline constexpr Entry<93, void(OrtStatus*)> kReleaseStatus;
inline constexpr Entry<95, void(OrtSession*)> kReleaseSession;
inline constexpr Entry<96, void(OrtValue*)> kReleaseValue;
inline constexpr Entry<99, void(OrtTensorInfo*)> kReleaseTensorInfo;
inline constexpr Entry<100, void(OrtSessionOptions*)> kReleaseSessionOptions;
inline constexpr Entry<130, OrtStatus*(OrtSessionOptions*, const char* key, const char* value)>
    kAddSessionConfigEntry;

}  // namespace api

// ONNX's number for the type of 32-bit floats.
inline constexpr int kFloatType = 1;

// Thread-safe, and never unloaded.
class Runtime {
 public:
  // Fails with NO_BACKBONE_RUNTIME, and says what to install.
  static StatusOr<const Runtime*> Get();

  template <int kPlace, typename Signature>
  Signature* operator[](Entry<kPlace, Signature> /*entry*/) const {
    return reinterpret_cast<Signature*>(table_[kPlace]);
  }

  // Takes what a function returned. A failure is INVALID_ARGUMENT, in the runtime's words.
  Status Check(OrtStatus* status) const;

  const OrtEnv* environment() const { return environment_; }
  const OrtMemoryInfo* memory() const { return memory_; }

 private:
  static StatusOr<Runtime> Load();

  void* const* table_ = nullptr;
  OrtEnv* environment_ = nullptr;
  OrtMemoryInfo* memory_ = nullptr;
};

}  // namespace bocage::onnx
