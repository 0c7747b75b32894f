// For `halprof doctor`, which must not load ROCr itself: a broken one may crash or hang.
// Prints `path=` once the library has loaded, then `error=` if anything fails.
#include <dlfcn.h>

#include <cstdio>

#include "launch/modes.h"

namespace halprof::launch {

int Probe(const char* library) {
  void* rocr = dlopen(library, RTLD_NOW);
  const auto init = reinterpret_cast<int (*)()>(rocr ? dlsym(rocr, "hsa_init") : nullptr);
  const auto shut_down = reinterpret_cast<int (*)()>(init ? dlsym(rocr, "hsa_shut_down") : nullptr);
  Dl_info info;
  if (!shut_down || !dladdr(reinterpret_cast<void*>(init), &info)) {
    printf("error=%s\n", dlerror());
    return 1;
  }
  printf("path=%s\n", info.dli_fname);
  fflush(stdout);
  if (const int status = init()) {
    printf("error=hsa_init returned 0x%x\n", status);
    return 1;
  }
  shut_down();
  return 0;
}

}  // namespace halprof::launch
