// Our versions of the runtime's allocators. A region and a pool are one object under two names,
// and either function frees what either allocated.
#include "hsa/api_table.h"
#include "hsa/tool.h"

namespace halprof::hsa {
namespace {

Result Recorded(Result result, Handle pool, size_t bytes, void* const* address) {
  if (result == kSuccess && *address) g_tool->allocations.Record(pool, *address, bytes);
  return result;
}

Result AllocateFromPool(Handle pool, size_t bytes, uint32_t flags, void** address) {
  return Recorded(Real<PoolAllocate>()(pool, bytes, flags, address), pool, bytes, address);
}

Result AllocateFromRegion(Handle region, size_t bytes, void** address) {
  return Recorded(Real<RegionAllocate>()(region, bytes, address), region, bytes, address);
}

template <typename Entry>
Result Free(void* address) {
  return g_tool->allocations.Free(address, Real<Entry>());
}

}  // namespace

void InstallMemoryHooks() {
  Replace<PoolAllocate>(AllocateFromPool);
  Replace<RegionAllocate>(AllocateFromRegion);
  Replace<PoolFree>(Free<PoolFree>);
  Replace<RegionFree>(Free<RegionFree>);
}

}  // namespace halprof::hsa
