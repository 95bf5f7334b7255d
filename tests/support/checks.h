#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <stdexcept>
#include <utility>

#include "core/base/status.h"

namespace bocage::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// These end the test if a step that it only relies on fails.
inline void Ok(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename T>
T Ok(StatusOr<T> result) {
  Ok(result.status());
  return *std::move(result);
}

inline testing::AssertionResult Fails(const Status& status, Code code, std::string_view words) {
  if (status.code() == code && MessageOf(status).find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the status is " << status;
}

template <typename T>
testing::AssertionResult Fails(const StatusOr<T>& result, Code code, std::string_view words) {
  return Fails(result.status(), code, words);
}

// Runs a check with each vector target that this processor has, down to the one-lane fallback.
template <typename Check>
void OnEveryTarget(Check check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace bocage::test
