#include <malloc.h>

#include <cstdio>
#include <exception>

#include "cli/flags/command_line.h"
#include "cli/grpc_log.h"
#include "monitoring/printable.h"

int main(int argc, char** argv) try {
  // Each image takes and frees some megabytes. By default those go back to the system every time,
  // and clearing them again takes a sixth of a search.
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
  bocage::cli::RedirectGrpcLog();
  return bocage::cli::RunCommandLine(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "bocage: %s\n", bocage::monitoring::Printable(error.what()).c_str());
  return 1;
}
