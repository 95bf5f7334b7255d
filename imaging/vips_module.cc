#include "imaging/vips_module.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

namespace bocage::imaging {

const VipsModule& LoadVipsModule() {
  static const VipsModule* const kModule = [] {
    // The program's RPATH says where it is.
    void* module = dlopen("libbocage-vips.so", RTLD_LAZY);
    void* start = module == nullptr ? nullptr : dlsym(module, "StartVipsModule");
    if (start == nullptr) {
      // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps a message for each thread.
      std::fprintf(stderr, "bocage: the installation is incomplete: %s\n", dlerror());
      std::_Exit(1);
    }
    return reinterpret_cast<decltype(&StartVipsModule)>(start)();
  }();
  return *kModule;
}

}  // namespace bocage::imaging
