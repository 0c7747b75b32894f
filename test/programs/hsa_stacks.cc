// Allocates from places that are hard to name. Each place has a size of its own, in pages.
//   scene=plain    two functions, each many times. With wait=1, a line is read before and after
//   scene=plugins  first=, then second=, a library that is loaded by a relative path and unloaded
//   scene=forks    forks while two threads allocate
//   scene=many     from 2^12 different stacks
#include <dlfcn.h>
#include <sys/wait.h>

#include <atomic>
#include <thread>

#include "hsa_program.h"

#define OWN_FRAME __attribute__((noipa))

static hsa_amd_memory_pool_t g_pool;

__attribute__((always_inline)) inline void AllocatePages(size_t pages) {
  void* memory;
  CHECK(hsa_amd_memory_pool_allocate(g_pool, pages * 4096, 0, &memory));
  CHECK(hsa_amd_memory_pool_free(memory));
}

OWN_FRAME static void StaticFunction(int pages) { AllocatePages(pages); }

namespace model {
template <typename T>
struct Cache {
  OWN_FRAME void Grow(T) const { AllocatePages(2); }
};
}  // namespace model

OWN_FRAME static void UsePlugin(const std::string& path, int pages) {
  const size_t slash = path.rfind('/');
  if (chdir(path.substr(0, slash).c_str())) Fail("chdir failed");
  void* plugin = dlopen(("." + path.substr(slash)).c_str(), RTLD_NOW);
  if (!plugin || chdir("/")) Fail("cannot load " + path);
  const auto enter = reinterpret_cast<void (*)(void (*)(int), int)>(dlsym(plugin, "enter"));
  printf("%p\n", reinterpret_cast<void*>(enter));
  enter(StaticFunction, pages);
  dlclose(plugin);
}

static void ForkWhileAllocating() {
  std::atomic<bool> done{false};
  const auto allocate = [&] {
    while (!done) StaticFunction(1);
  };
  std::thread first(allocate), second(allocate);
  for (int i = 0; i < 30; ++i) {
    const pid_t child = fork();
    // Loading a library needs the loader's locks.
    if (child == 0) _exit(dlopen("libresolv.so.2", RTLD_NOW) ? 0 : 1);
    int status;
    if (waitpid(child, &status, 0) != child || status != 0) Fail("a child failed");
  }
  done = true;
  first.join();
  second.join();
}

// Each level calls the next from two places, for the lowest `forks` of its levels.
OWN_FRAME static void Descend(int levels, int forks) {
  if (levels == 0) return StaticFunction(1);
  Descend(levels - 1, forks);
  if (levels <= forks) Descend(levels - 1, forks);
  asm volatile("");
}

int main(int argc, char** argv) {
  const Arguments args(argc, argv);
  CHECK(hsa_init());
  const auto take_first = [](hsa_amd_memory_pool_t pool, void*) {
    g_pool = pool;
    return HSA_STATUS_INFO_BREAK;
  };
  CHECK(hsa_amd_agent_iterate_memory_pools(Agents(HSA_DEVICE_TYPE_GPU).at(0), take_first, nullptr));
  const auto wait_if_asked = [&] {
    if (!args.Number("wait", 0)) return;
    puts("waiting");
    fflush(stdout);
    getchar();
  };
  wait_if_asked();
  const std::string scene = args.Text("scene", "plain");
  for (int i = 0; scene == "plain" && i < 100; ++i) {
    StaticFunction(1);
    model::Cache<float>().Grow(1);
  }
  for (int i = 0; scene == "plugins" && i < 4; ++i)
    UsePlugin(args.Text(i % 2 ? "second" : "first", ""), 1 + i % 2);
  if (scene == "forks") ForkWhileAllocating();
  if (scene == "many") Descend(40, 12);
  wait_if_asked();
  CHECK(hsa_shut_down());
}
