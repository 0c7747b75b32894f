// Notices a ROCr that starts without loading libhalprof.so, which it does in silence.
#include "base/keep_errno.h"
#include "preload/lookup.h"

using namespace halprof;
using namespace halprof::preload;

namespace {

constexpr int kHsaError = 0x1000;
constexpr int kHsaVersionMajor = 0;

bool g_noticed;

void Notice() {
  const KeepErrno keep_errno;
  __atomic_store_n(&g_noticed, true, __ATOMIC_RELAXED);
  if (const Hooks* hooks = LoadHooks()) hooks->rocr_started();
}

// A program that takes hsa_init from dlsym bypasses HalprofHsaInit. So at exit we ask ROCr for its
// version. A ROCr that was loaded but never started, as after `import torch`, refuses to answer.
__attribute__((destructor)) void NoticeAtExit() {
  if (__atomic_load_n(&g_noticed, __ATOMIC_RELAXED)) return;
  void* intercepting = FindInLibrary("libhalprof.so", "halprof_intercepting");
  if (intercepting && reinterpret_cast<int (*)()>(intercepting)()) return;
  void* ask = FindInLibrary("libhsa-runtime64", "hsa_system_get_info");
  uint16_t major;
  if (ask && reinterpret_cast<int (*)(int, void*)>(ask)(kHsaVersionMajor, &major) == 0) Notice();
}

}  // namespace

// With one @, only code that was linked against ROCr binds to this. A program that asks dlsym
// whether it has ROCr is not misled.
__asm__(".symver HalprofHsaInit, hsa_init@ROCR_1");

PRELOAD_EXPORT int HalprofHsaInit() {
  void* real = FindHidden("hsa_init", __builtin_return_address(0), false);
  const int status = real ? reinterpret_cast<int (*)()>(real)() : kHsaError;
  if (status == 0) Notice();
  return status;
}
