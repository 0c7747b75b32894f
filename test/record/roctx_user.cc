// Uses ROCTx. Built with LOADER, it instead opens a library that was built from this file with
// RTLD_LOCAL, as Python opens PyTorch, and runs that.
#include <dlfcn.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <thread>

#ifdef LOADER
int main(int, char** argv) {
  void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  return library ? reinterpret_cast<int (*)()>(dlsym(library, "main"))() : 1;
}
#else
extern "C" {
void roctxMarkA(const char*);
int roctxRangePushA(const char*);
int roctxRangePop();
uint64_t roctxRangeStartA(const char*);
void roctxRangeStop(uint64_t);
}

int main() {
  errno = EDOM;
  const int outer = roctxRangePushA("outer");
  printf("= %d, errno %d, dlerror %d\n", outer, errno, dlerror() != nullptr);
  printf("= %d\n", roctxRangePushA("inner"));
  const uint64_t id = roctxRangeStartA("across threads");
  roctxMarkA("here");
  for (int i = 0; i < 3; ++i) printf("= %d\n", roctxRangePop());
  std::thread(roctxRangeStop, id).join();
  printf("ROCr %s\n", dlsym(RTLD_DEFAULT, "hsa_init") ? "found" : "absent");
}
#endif
