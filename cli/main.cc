#include <cstdio>
#include <exception>

#include "cli/flags/command_line.h"
#include "cli/grpc_log.h"
#include "cli/process.h"
#include "monitoring/printable.h"

int main(int argc, char** argv) try {
  bocage::cli::TuneProcess();
  bocage::cli::RedirectGrpcLog();
  return bocage::cli::RunCommandLine(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "bocage: %s\n", bocage::monitoring::Printable(error.what()).c_str());
  return 1;
}
