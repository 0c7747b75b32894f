#include "preload/lookup.h"

#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <cstdlib>
#include <cstring>

#include "base/atomic.h"
#include "base/keep_errno.h"

namespace halprof::preload {
namespace {

// Restores errno and clears dlerror, so that the program never sees a lookup of ours fail.
struct HideErrors : KeepErrno {
  ~HideErrors() { dlerror(); }
};

Dl_info LibraryAt(const void* address) {
  Dl_info info = {};
  dladdr(address, &info);
  return info;
}

Dl_info Self() { return LibraryAt(reinterpret_cast<void*>(Self)); }

// Searches a loaded library and those that it needs.
void* FindFrom(const char* path, const char* symbol) {
  void* library = path && *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (!library) return nullptr;
  void* found = NextDlsym()(library, symbol);
  dlclose(library);
  return found && LibraryAt(found).dli_fbase != Self().dli_fbase ? found : nullptr;
}

// The loader's list is locked during the walk, so the path is copied out and opened afterwards.
struct LibrarySearch {
  const char* name;
  int skip;
  char path[PATH_MAX];
};

int Visit(dl_phdr_info* info, size_t, void* data) {
  LibrarySearch& search = *static_cast<LibrarySearch*>(data);
  if (!strstr(info->dlpi_name, search.name) || strlen(info->dlpi_name) >= sizeof search.path)
    return 0;
  if (search.skip-- > 0) return 0;
  strcpy(search.path, info->dlpi_name);
  return 1;
}

// `data` is an AddressRange, whose `begin` is the address to find.
int WidenToSegment(dl_phdr_info* info, size_t, void* data) {
  AddressRange& range = *static_cast<AddressRange*>(data);
  for (int i = 0; i < info->dlpi_phnum; ++i) {
    const auto& segment = info->dlpi_phdr[i];
    const uintptr_t begin = info->dlpi_addr + segment.p_vaddr;
    if (segment.p_type != PT_LOAD || range.begin - begin >= segment.p_memsz) continue;
    range = {begin, begin + segment.p_memsz};
    return 1;
  }
  return 0;
}

const Hooks* OpenHooks() {
  constexpr char kSibling[] = "/libhalprof.so";
  const HideErrors hide_errors;
  // LD_PRELOAD may name a link to this file.
  char path[PATH_MAX + sizeof kSibling];
  if (!realpath(Self().dli_fname, path)) return nullptr;
  strcpy(strrchr(path, '/'), kSibling);
  void* library = dlopen(path, RTLD_NOW);
  void* get = library ? dlsym(library, kHooksSymbol) : nullptr;
  return get ? reinterpret_cast<const Hooks* (*)()>(get)() : nullptr;
}

}  // namespace

Dlsym* NextDlsym() {
  static Dlsym* next;
  if (Dlsym* known = LoadAcquire(next)) return known;
  void* found = nullptr;
#if defined(__x86_64__) && defined(__GLIBC__)
  if (void* of_libc = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5")) {
    found = reinterpret_cast<Dlsym*>(of_libc)(RTLD_NEXT, "dlsym");
  }
#endif
  // If none comes after us, then libc comes before, and the name is its own.
  StoreRelease(next, found ? reinterpret_cast<Dlsym*>(found) : static_cast<Dlsym*>(dlsym));
  return LoadRelaxed(next);
}

const Hooks* LoadHooks() {
  // Threads may race to the same result. A lock could deadlock with the loader's.
  static const Hooks* hooks;
  static bool tried;
  if (!LoadAcquire(tried)) {
    StoreRelaxed(hooks, OpenHooks());
    StoreRelease(tried, true);
  }
  return LoadRelaxed(hooks);
}

void* FindInLibrary(const char* name, const char* symbol) {
  const HideErrors hide_errors;
  for (int index = 0;; ++index) {
    LibrarySearch search = {name, index, {}};
    if (!dl_iterate_phdr(Visit, &search)) return nullptr;
    if (void* found = FindFrom(search.path, symbol)) return found;
  }
}

bool IsInGlobalScope(const char* symbol) {
  const HideErrors hide_errors;
  return dlsym(RTLD_NEXT, symbol) != nullptr;
}

AddressRange SegmentAround(const void* address) {
  constexpr uintptr_t kPageBytes = 4096;
  AddressRange range = {reinterpret_cast<uintptr_t>(address), 0};
  if (dl_iterate_phdr(WidenToSegment, &range)) return range;
  const uintptr_t page = range.begin / kPageBytes * kPageBytes;
  return {page, page + kPageBytes};
}

void* FindHidden(const char* symbol, const void* caller, bool pin) {
  const HideErrors hide_errors;
  void* found = dlsym(RTLD_NEXT, symbol);
  if (!found) found = FindFrom(LibraryAt(caller).dli_fname, symbol);
  // After a tail call, `caller` is in some other library.
  if (!found) found = FindInLibrary("", symbol);
  if (found && pin) dlopen(LibraryAt(found).dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  return found;
}

}  // namespace halprof::preload
