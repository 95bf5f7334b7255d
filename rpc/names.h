// Resource names, such as collections/parts/models/3.
#pragma once

#include <google/protobuf/stubs/common.h>
#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <utf8_validity.h>
#endif

#include <string>
#include <string_view>

#include "core/base/status.h"

namespace bocage::rpc {

inline constexpr std::string_view kModels = "models";
inline constexpr std::string_view kTrainingRuns = "trainingRuns";

// Together they identify the google.rpc.ErrorInfo that carries an error's reason (AIP-193).
inline constexpr const char* kErrorInfoType = "type.googleapis.com/google.rpc.ErrorInfo";
inline constexpr const char* kErrorDomain = "bocage";

// A model or a training run.
struct Numbered {
  std::string collection;
  int number;
};

std::string CollectionName(std::string_view collection);
std::string NumberedName(std::string_view collection, std::string_view kind, int number);

// Whether a protocol buffer's string may hold these bytes, which must be UTF-8.
inline bool IsText(const std::string& bytes) {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  return utf8_range::IsStructurallyValid(bytes);
#else
  return google::protobuf::internal::IsStructurallyValidUTF8(bytes);
#endif
}

// These fail with INVALID_ARGUMENT.
Status CheckCollectionId(std::string_view collection);
StatusOr<std::string> ParseCollectionName(std::string_view name);
StatusOr<Numbered> ParseNumberedName(std::string_view name, std::string_view kind);

}  // namespace bocage::rpc
