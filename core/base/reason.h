// Why a call failed, for programs to read. docs/api.md lists the reasons, which never change.
#pragma once

#include <absl/strings/cord.h>

#include <string>
#include <string_view>
#include <utility>

#include "core/base/status.h"

namespace bocage {

struct Reason {
  std::string_view name;
  Code code;
};

namespace reason {

inline constexpr Reason kCollectionNotFound{"COLLECTION_NOT_FOUND", Code::kNotFound};
inline constexpr Reason kImageNotFound{"IMAGE_NOT_FOUND", Code::kNotFound};
inline constexpr Reason kModelNotFound{"MODEL_NOT_FOUND", Code::kNotFound};
inline constexpr Reason kRunNotFound{"RUN_NOT_FOUND", Code::kNotFound};
inline constexpr Reason kDismissalNotFound{"DISMISSAL_NOT_FOUND", Code::kNotFound};
inline constexpr Reason kCollectionFull{"COLLECTION_FULL", Code::kFailedPrecondition};
inline constexpr Reason kNoModel{"NO_MODEL", Code::kFailedPrecondition};
inline constexpr Reason kNoEarlierModel{"NO_EARLIER_MODEL", Code::kFailedPrecondition};
inline constexpr Reason kNoClassifier{"NO_CLASSIFIER", Code::kFailedPrecondition};
inline constexpr Reason kNoDetector{"NO_DETECTOR", Code::kFailedPrecondition};
inline constexpr Reason kNoBackboneRuntime{"NO_BACKBONE_RUNTIME", Code::kFailedPrecondition};
inline constexpr Reason kNoLearnedCosts{"NO_LEARNED_COSTS", Code::kFailedPrecondition};
inline constexpr Reason kTooFewLabelledImages{"TOO_FEW_LABELLED_IMAGES", Code::kFailedPrecondition};
inline constexpr Reason kReadReplica{"READ_REPLICA", Code::kFailedPrecondition};
inline constexpr Reason kOverloaded{"OVERLOADED", Code::kResourceExhausted};
inline constexpr Reason kRequestTooLarge{"REQUEST_TOO_LARGE", Code::kResourceExhausted};
inline constexpr Reason kReplicaTooFarBehind{"REPLICA_TOO_FAR_BEHIND", Code::kAborted};
inline constexpr Reason kCannotListen{"CANNOT_LISTEN", Code::kUnavailable};
inline constexpr Reason kServerUnreachable{"SERVER_UNREACHABLE", Code::kUnavailable};
inline constexpr Reason kTokenRequired{"TOKEN_REQUIRED", Code::kUnauthenticated};
inline constexpr Reason kReadOnlyToken{"READ_ONLY_TOKEN", Code::kPermissionDenied};
inline constexpr Reason kMalformedToken{"MALFORMED_TOKEN", Code::kInvalidArgument};
inline constexpr Reason kDiskFull{"DISK_FULL", Code::kResourceExhausted};
// Its message is the bare cause, such as "a picture is missing".
inline constexpr Reason kDatabaseDamaged{"DATABASE_DAMAGED", Code::kDataLoss};
inline constexpr Reason kNoDatabase{"NO_DATABASE", Code::kFailedPrecondition};
inline constexpr Reason kDatabaseLocked{"DATABASE_LOCKED", Code::kFailedPrecondition};
inline constexpr Reason kFolderNotEmpty{"FOLDER_NOT_EMPTY", Code::kFailedPrecondition};
inline constexpr Reason kRestoreUnfinished{"RESTORE_UNFINISHED", Code::kFailedPrecondition};
inline constexpr Reason kDatabaseExists{"DATABASE_EXISTS", Code::kAlreadyExists};
inline constexpr Reason kFileExists{"FILE_EXISTS", Code::kAlreadyExists};

}  // namespace reason

inline constexpr const char* kReasonPayload = "bocage/reason";

inline Status WithReason(Status status, std::string_view name) {
  if (!name.empty()) status.SetPayload(kReasonPayload, absl::Cord(std::string(name)));
  return status;
}

template <typename... Args>
Status Error(const Reason& why, fmt::format_string<Args...> format, Args&&... args) {
  return WithReason(Error(why.code, format, std::forward<Args>(args)...), why.name);
}

// An error with no reason of its own has the name of its code, such as INVALID_ARGUMENT.
inline std::string ReasonOf(const Status& status) {
  const auto payload = status.GetPayload(kReasonPayload);
  return payload ? std::string(*payload) : absl::StatusCodeToString(status.code());
}

inline bool Is(const Status& status, const Reason& why) { return ReasonOf(status) == why.name; }

// The same error and reason, with the message "CONTEXT: MESSAGE".
inline Status WithContext(std::string_view context, const Status& status) {
  return WithReason(Error(status.code(), "{}: {}", context, MessageOf(status)), ReasonOf(status));
}

}  // namespace bocage
