#pragma once

namespace bocage::cli {

// Sends gRPC's messages to our log, at the debug level. What it would print also comes back as a
// status, which we explain better.
void RedirectGrpcLog();

}  // namespace bocage::cli
