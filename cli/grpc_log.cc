#include "cli/grpc_log.h"

#include <grpc/support/log.h>
#include <grpcpp/grpcpp.h>

#include <string>

#include "monitoring/log.h"

#if GRPC_CPP_VERSION_MINOR >= 65
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink.h>
#include <absl/log/log_sink_registry.h>
#endif

namespace bocage::cli {

#if GRPC_CPP_VERSION_MINOR >= 65
void RedirectGrpcLog() {
  struct Sink final : absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      Log(monitoring::Level::kDebug, "gRPC", {{"says", std::string(entry.text_message())}});
    }
  };
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(new Sink);
}
#else
void RedirectGrpcLog() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    Log(monitoring::Level::kDebug, "gRPC", {{"says", entry->message}});
  });
}
#endif

}  // namespace bocage::cli
