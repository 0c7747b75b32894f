// Uses the virtual-memory API. Where a block must outlive every step but the last, the
// program prints the time on CLOCK_MONOTONIC just before that step.
#include <ctime>

#include "hsa_scenario.h"

namespace {

constexpr size_t kBytes = 2 << 20;

using Block = hsa_amd_vmem_alloc_handle_t;

Block Create(const Scene& s, size_t bytes = kBytes) {
  hsa_amd_memory_pool_t pool;
  const auto take_first = [](hsa_amd_memory_pool_t found, void* out) {
    *static_cast<hsa_amd_memory_pool_t*>(out) = found;
    return HSA_STATUS_INFO_BREAK;
  };
  CHECK(hsa_amd_agent_iterate_memory_pools(s.gpu.agent, take_first, &pool));
  Block block;
  CHECK(hsa_amd_vmem_handle_create(pool, bytes, MEMORY_TYPE_PINNED, 0, &block));
  return block;
}

void* Map(Block block) {
  void* address;
  CHECK(hsa_amd_vmem_address_reserve(&address, kBytes, 0, 0));
  CHECK(hsa_amd_vmem_map(address, kBytes, 0, block, 0));
  return address;
}

void BeforeLastStep() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  printf("%ld%09ld\n", now.tv_sec, now.tv_nsec);
}

void Released(Scene& s) {
  const Block block = Create(s);
  CHECK(hsa_amd_vmem_unmap(Map(block), kBytes));
  BeforeLastStep();
  CHECK(hsa_amd_vmem_handle_release(block));
}

void MappedTwice(Scene& s) {
  const Block block = Create(s);
  void *first = Map(block), *second = Map(block);
  CHECK(hsa_amd_vmem_handle_release(block));
  CHECK(hsa_amd_vmem_unmap(first, kBytes));
  BeforeLastStep();
  CHECK(hsa_amd_vmem_unmap(second, kBytes));
}

void Retained(Scene& s) {
  Block block = Create(s);
  void* address = Map(block);
  CHECK(hsa_amd_vmem_handle_release(block));
  CHECK(hsa_amd_vmem_retain_alloc_handle(&block, address));
  CHECK(hsa_amd_vmem_unmap(address, kBytes));
  BeforeLastStep();
  CHECK(hsa_amd_vmem_handle_release(block));
}

void Refused(Scene& s) {
  const Block block = Create(s);
  void* address = Map(block);
  CHECK(hsa_amd_vmem_handle_release(block));
  if (hsa_amd_vmem_handle_release(block) == HSA_STATUS_SUCCESS) Fail("it was released twice");
  if (hsa_amd_vmem_unmap(address, kBytes / 2) == HSA_STATUS_SUCCESS) Fail("half was unmapped");
  BeforeLastStep();
  CHECK(hsa_amd_vmem_unmap(address, kBytes));
}

// ROCm 6 refuses to unmap two mappings with one call.
void Adjacent(Scene& s) {
  const Block block = Create(s);
  void* address;
  CHECK(hsa_amd_vmem_address_reserve(&address, 2 * kBytes, 0, 0));
  for (const size_t offset : {size_t{0}, kBytes}) {
    CHECK(hsa_amd_vmem_map(static_cast<char*>(address) + offset, kBytes, 0, block, 0));
  }
  CHECK(hsa_amd_vmem_handle_release(block));
  BeforeLastStep();
  CHECK(hsa_amd_vmem_unmap(address, 2 * kBytes));
}

void Imported(Scene& s) {
  const Block block = Create(s);
  int fd;
  CHECK(hsa_amd_vmem_export_shareable_handle(&fd, block, 0));
  Block imported;
  CHECK(hsa_amd_vmem_import_shareable_handle(fd, &imported));
  close(fd);
  CHECK(hsa_amd_vmem_handle_release(imported));
  CHECK(hsa_amd_vmem_handle_release(block));
}

// The first block, which is the larger, is older than the session.
void Older(Scene& s) {
  const Block older = Create(s, 2 * kBytes);
  Rendezvous("created");
  CHECK(hsa_amd_vmem_handle_release(older));
  Released(s);
}

}  // namespace

int main(int argc, char** argv) {
  return RunScenario(argc, argv,
                     {{"released", Released},
                      {"mapped-twice", MappedTwice},
                      {"retained", Retained},
                      {"refused", Refused},
                      {"adjacent", Adjacent},
                      {"imported", Imported},
                      {"older", Older}});
}
