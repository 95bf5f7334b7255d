// The two commands that run until they are told to stop.
#pragma once

#include <string>

#include "cli/commands/commands.h"
#include "coordinator/coordinator.h"
#include "monitoring/log.h"

namespace bocage::cli {

struct DaemonOptions {
  std::string metrics;
  monitoring::LogOptions log{.explain = Explain};
};

struct ServeOptions : DaemonOptions {
  coordinator::Options coordinator;
  ServerSecrets secrets;
  std::string http;
  std::string address_file;
  int local_workers = -1;  // As many as threads.
};
Status Serve(const ServeOptions& options, const Common& common, Output& output);

struct WorkerOptions : DaemonOptions {
  std::string coordinator;
  std::string replicas;
  size_t cache_bytes = 256 << 20;
};
Status Work(const WorkerOptions& options, const Common& common, Output& output);

}  // namespace bocage::cli
