// Opens `plugin=PATH` with RTLD_LOCAL, and with `deep=1` RTLD_DEEPBIND. It has no HIP of its own.
#include <dlfcn.h>

#include "program.h"

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  // With RTLD_DEEPBIND, ROCr would pass the virtual GPU by.
  if (!dlopen("libhsa-runtime64.so.1", RTLD_NOW)) Fail(dlerror());
  const int flags = RTLD_NOW | RTLD_LOCAL | (args.Number("deep", 0) ? RTLD_DEEPBIND : 0);
  void* plugin = dlopen(args.Text("plugin", "").c_str(), flags);
  if (!plugin) Fail(dlerror());

  // What dlsym says is what it says without halprof.
  if (dlsym(RTLD_DEFAULT, "hipMalloc") || !dlerror()) Fail("HIP is in the global scope");
  if (dlsym(plugin, "hipNoSuchFunction") || !dlerror()) Fail("a missing function gives no error");
  if (!dlsym(plugin, "hipMalloc") || dlerror()) Fail("hipMalloc is not found");
  if (dlsym(RTLD_NEXT, "dlsym") != reinterpret_cast<void*>(dlsym)) Fail("RTLD_NEXT skips ahead");

  return reinterpret_cast<int (*)(int, char**)>(dlsym(plugin, "RunPlugin"))(argc, argv);
}
