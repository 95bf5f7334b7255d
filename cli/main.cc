#include <grpc/support/log.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <cstdio>
#include <exception>

#include "cli/flags/command_line.h"

int main(int argc, char** argv) try {
  spdlog::set_default_logger(spdlog::stderr_color_mt("bocage"));
  spdlog::set_pattern("%Y-%m-%d %H:%M:%S %^%l%$ %v");
  spdlog::set_level(spdlog::level::err);
  // What gRPC would print also comes back as a status, which we explain better.
  gpr_set_log_function([](gpr_log_func_args* entry) { spdlog::debug("gRPC: {}", entry->message); });
  return bocage::cli::RunCommandLine(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "bocage: %s\n", error.what());
  return 1;
}
