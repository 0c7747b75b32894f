// Stands in front of dlsym, so that calls through the pointers that it gives for HIP's functions
// are recorded too. Triton and ctypes call HIP that way, and hipGetProcAddress asks dlsym itself.
#include <dlfcn.h>

#include <cstring>

#include "preload/hip.h"
#include "preload/lookup.h"

#if defined(__x86_64__) && defined(__GLIBC__)

using namespace halprof::preload;

namespace {

void* FindHipFunction(void* library, const char* symbol) {
  void* real = NextDlsym()(library, symbol);
  return real ? StandInForHip(symbol, real) : nullptr;
}

}  // namespace

// The function that is to answer a call of dlsym. A sanitizer calls dlsym before it can run
// strncmp, but only with RTLD_NEXT.
extern "C" __attribute__((used)) Dlsym* HalprofChooseDlsym(void* library, const char* symbol) {
  const bool of_hip = library != RTLD_NEXT && symbol &&
                      (!std::strncmp(symbol, "hip", 3) || !std::strncmp(symbol, "_Z24hip", 7));
  return of_hip && (library != RTLD_DEFAULT || IsInGlobalScope(symbol)) ? FindHipFunction
                                                                        : NextDlsym();
}

// What RTLD_NEXT and RTLD_DEFAULT find depends on dlsym's return address. So this must jump to the
// chosen function and not call it, which C++ cannot promise.
__asm__(R"(
  .pushsection .text
  .globl dlsym
  .type dlsym, @function
dlsym:
  .cfi_startproc
  endbr64
  sub $24, %rsp
  .cfi_adjust_cfa_offset 24
  mov %rdi, (%rsp)
  mov %rsi, 8(%rsp)
  call HalprofChooseDlsym
  mov (%rsp), %rdi
  mov 8(%rsp), %rsi
  add $24, %rsp
  .cfi_adjust_cfa_offset -24
  jmp *%rax
  .cfi_endproc
  .size dlsym, . - dlsym
  .popsection
)");

#endif
