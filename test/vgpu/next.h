// What it takes to stand in front of another library's function.
#pragma once
#include <dlfcn.h>

#include <atomic>

#define VGPU_EXPORT extern "C" __attribute__((visibility("default")))

// The definition that ours hides. Found on first use and without a lock, since other libraries'
// constructors call us before our own have run.
#define VGPU_NEXT(name)                                        \
  reinterpret_cast<decltype(&::name)>([] {                     \
    static std::atomic<void*> found;                           \
    void* function = found.load(std::memory_order_relaxed);    \
    if (!function) found = function = dlsym(RTLD_NEXT, #name); \
    return function;                                           \
  }())
