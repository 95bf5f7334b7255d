#include "onnx/runtime.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/base/reason.h"

namespace bocage::onnx {
namespace {

namespace fs = std::filesystem;

// That of ONNX Runtime 1.16.
constexpr uint32_t kApiVersion = 16;
constexpr int kLogOnlyFatalErrors = 4;

// The builds of its makers would report to them from the moment that they are loaded. This runs
// before main(), and so before any other thread reads the environment.
[[gnu::constructor]] void DisableTelemetry() {
  setenv("ORT_DISABLE_TELEMETRY", "1", /*replace=*/1);  // NOLINT(concurrency-mt-unsafe)
}

struct ApiBase {
  void* const* (*get_api)(uint32_t version);
  const char* (*get_version)();
};

// Where pip may have put the runtime for this program: in a build folder, under an installation's
// prefix, or beside the Python package that holds the program.
std::vector<fs::path> PackageFolders() {
  std::error_code ignored;
  const fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  std::vector<fs::path> folders = {folder / "runtime"};
  if (folder.filename() != "bin") return folders;
  const fs::path prefix = folder.parent_path();
  folders.push_back(fs::exists(prefix / "__init__.py", ignored) ? prefix.parent_path()
                                                                : prefix / "lib/bocage");
  return folders;
}

std::string FindLibrary() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment any more.
  if (const char* named = std::getenv("BOCAGE_ONNXRUNTIME"); named != nullptr && *named != '\0')
    return named;
  for (const fs::path& folder : PackageFolders()) {
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(folder / "onnxruntime/capi", ignored)) {
      if (file.filename().string().starts_with("libonnxruntime.so")) return file;
    }
  }
  return "libonnxruntime.so.1";  // For the system's loader.
}

Status Unavailable(std::string_view cause) {
  return Error(reason::kNoBackboneRuntime,
               "a backbone needs ONNX Runtime 1.16 or later, which cannot be loaded ({}); install "
               "it with `pip install --no-deps --target {} onnxruntime`, or name its library in "
               "BOCAGE_ONNXRUNTIME",
               cause, PackageFolders().back().string());
}

}  // namespace

StatusOr<Runtime> Runtime::Load() {
  void* library = dlopen(FindLibrary().c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "OrtGetApiBase");
  // NOLINTNEXTLINE(concurrency-mt-unsafe): each thread has a message of its own.
  if (entry == nullptr) return Unavailable(dlerror());
  const ApiBase* base = reinterpret_cast<const ApiBase* (*)()>(entry)();
  Runtime runtime;
  runtime.table_ = base->get_api(kApiVersion);
  if (runtime.table_ == nullptr) return Unavailable(fmt::format("it is {}", base->get_version()));
  RETURN_IF_ERROR(runtime.Check(
      runtime[api::kCreateEnv](kLogOnlyFatalErrors, "bocage", &runtime.environment_)));
  RETURN_IF_ERROR(runtime.Check(runtime[api::kDisableTelemetryEvents](runtime.environment_)));
  RETURN_IF_ERROR(runtime.Check(runtime[api::kCreateCpuMemoryInfo](0, 0, &runtime.memory_)));
  return runtime;
}

StatusOr<const Runtime*> Runtime::Get() {
  static std::mutex mutex;
  static std::optional<Runtime> runtime;
  const std::lock_guard lock(mutex);
  // A failure is not remembered, so that a server finds a runtime that is installed later.
  if (!runtime) {
    ASSIGN_OR_RETURN(runtime, Load());
  }
  return &runtime.value();
}

Status Runtime::Check(OrtStatus* status) const {
  if (status == nullptr) return OkStatus();
  Status error = Error(Code::kInvalidArgument, "{:.400}", (*this)[api::kGetErrorMessage](status));
  (*this)[api::kReleaseStatus](status);
  return error;
}

}  // namespace bocage::onnx
