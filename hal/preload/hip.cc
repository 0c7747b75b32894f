// Stands in front of the functions of hip_functions.inc. Each call reaches the function that it
// would have reached without us, and returns what that returns.
//
// No parameter is a floating-point value, so a function passes on its six argument registers and
// its words of stack without knowing their types. That holds for x86-64, which is all that ROCm
// supports.
#if defined(__x86_64__)

#include "preload/hip.h"

#include <cstring>

#include "base/atomic.h"
#include "preload/hip_function.h"
#include "preload/lookup.h"

using namespace halprof;
using namespace halprof::preload;

namespace {

constexpr int kHipErrorNotSupported = 801;

// A process can hold two copies of HIP, each opened with RTLD_LOCAL for a library of its own. So a
// function that is not in the global scope is looked up for each library that calls it.
struct CallingLibrary {
  AddressRange range;
  void* real[kHipFunctionCount];
};
constexpr uint32_t kMaxCallingLibraries = 256;

void* g_global[kHipFunctionCount];
CallingLibrary g_callers[kMaxCallingLibraries];
uint32_t g_caller_count;

// Null if the table is full. Threads that race may add a library twice, which does no harm.
CallingLibrary* LibraryOf(const void* caller) {
  const auto address = reinterpret_cast<uintptr_t>(caller);
  const uint32_t count = LoadRelaxed(g_caller_count);
  for (uint32_t i = 0; i < count && i < kMaxCallingLibraries; ++i) {
    const AddressRange& range = g_callers[i].range;
    if (address < LoadAcquire(range.end) && address >= range.begin) return &g_callers[i];
  }
  const uint32_t index = count < kMaxCallingLibraries ? AddRelaxed(g_caller_count, 1) : count;
  if (index >= kMaxCallingLibraries) return nullptr;
  const AddressRange range = SegmentAround(caller);
  g_callers[index].range.begin = range.begin;
  StoreRelease(g_callers[index].range.end, range.end);
  return &g_callers[index];
}

__attribute__((noinline)) void* FindReal(uint32_t index, const void* caller) {
  CallingLibrary* library = LibraryOf(caller);
  void* real = library ? LoadAcquire(library->real[index]) : nullptr;
  if (real) return real;
  const char* symbol = kHipFunctions[index].symbol;
  real = FindHidden(symbol, caller, true);
  if (library) StoreRelease(library->real[index], real);
  if (real && IsInGlobalScope(symbol)) StoreRelease(g_global[index], real);
  return real;
}

template <int kWords>
struct Stacked {
  uint64_t words[kWords];
};
template <>
struct Stacked<0> {};

constexpr int StackedWords(const char* signature) {
  return PlacesInCall(signature).end / 8 - kArgumentRegisters;
}

// Laid out as PlacesInCall says.
template <int kWords>
struct Arguments {
  uint64_t registers[kArgumentRegisters];
  Stacked<kWords> stacked;
};

// Copies word by word, as the caller wrote them. A wider load would wait for the caller's stores
// (test/bench/hip.js).
template <int kWords>
__attribute__((always_inline)) inline Stacked<kWords> CopyOf(const Stacked<kWords>& stacked) {
  Stacked<kWords> copy;
  if constexpr (kWords > 0) {
    for (int i = 0; i < kWords; ++i) copy.words[i] = LoadRelaxed(stacked.words[i]);
  }
  return copy;
}

// If `real` is null, it is looked up for the code at `caller`.
template <int kWords>
__attribute__((noinline)) int Forward(uint32_t index, void* real, const void* caller,
                                      const Arguments<kWords>& arguments) {
  using Word = uint64_t;
  if (!real && !(real = FindReal(index, caller))) return kHipErrorNotSupported;
  const Hooks* hooks = LoadHooks();
  void* call = hooks ? hooks->begin_hip_call(index, &arguments) : nullptr;
  const Word* r = arguments.registers;
  const int result = reinterpret_cast<int (*)(Word, Word, Word, Word, Word, Word, Stacked<kWords>)>(
      real)(r[0], r[1], r[2], r[3], r[4], r[5], arguments.stacked);
  if (call) hooks->end_hip_call(call, result);
  return result;
}

// What dlsym found, for each function whose ByPointer it has handed out.
void* g_looked_up[kHipFunctionCount];

template <uint32_t kIndex, int kWords>
int ByPointer(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f,
              Stacked<kWords> stacked) {
  return Forward<kWords>(kIndex, LoadAcquire(g_looked_up[kIndex]), nullptr,
                         {{a, b, c, d, e, f}, CopyOf(stacked)});
}

void* StandInAt(uint32_t index) {
  switch (index) {
#define HIP_FUNCTION(symbol, version, kind, signature, traits) \
  case kIndexOf_##symbol:                                      \
    return reinterpret_cast<void*>(ByPointer<kIndexOf_##symbol, StackedWords(signature)>);
#include "preload/hip_functions.inc"
#undef HIP_FUNCTION
  }
  return nullptr;
}

}  // namespace

void* halprof::preload::StandInForHip(const char* symbol, void* real) {
  for (uint32_t index = 0; index < kHipFunctionCount; ++index) {
    const HipFunction& function = kHipFunctions[index];
    // Programs give those to dladdr, to learn where their HIP is.
    if (function.traits & kOnlyIfItStarts || std::strcmp(function.symbol, symbol) != 0) continue;
    void* known = nullptr;
    __atomic_compare_exchange_n(&g_looked_up[index], &known, real, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
    return !known || known == real ? StandInAt(index) : real;
  }
  return real;
}

// With one @, only code that was linked against HIP binds to these. A program that asks dlsym
// whether it has HIP is not misled.
#define HIP_FUNCTION(symbol, version, kind, signature, traits)                                    \
  __asm__(".symver HalprofHip_" #symbol ", " #symbol "@hip_" version);                            \
  PRELOAD_EXPORT int HalprofHip_##symbol(uint64_t a, uint64_t b, uint64_t c, uint64_t d,          \
                                         uint64_t e, uint64_t f,                                  \
                                         Stacked<StackedWords(signature)> stacked) {              \
    return Forward<StackedWords(signature)>(                                                      \
        kIndexOf_##symbol, LoadAcquire(g_global[kIndexOf_##symbol]), __builtin_return_address(0), \
        {{a, b, c, d, e, f}, CopyOf(stacked)});                                                   \
  }
#include "preload/hip_functions.inc"

#endif
