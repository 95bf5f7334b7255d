// Statuses as HTTP gives them.
#pragma once

#include <string>

#include "core/base/status.h"

namespace httplib {
struct Response;
}

namespace bocage::console {

// For a failure that HTTP has a more exact status for than the one that its code maps to.
Status WithHttpStatus(int http_status, Status status);

// For a request that did nothing, and may be made again in a moment.
Status WithRetry(Status status);

// One line, in the form of Google's AIP-193.
std::string ErrorJson(const Status& status);

void SetError(const Status& status, httplib::Response& response);

}  // namespace bocage::console
