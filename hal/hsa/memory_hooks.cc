// Our versions of the runtime's allocators. A region and a pool are one object under two names,
// and either function frees what either allocated.
#include "calls/hip_memory.h"
#include "hsa/api_table.h"
#include "hsa/tool.h"

namespace halprof::hsa {
namespace {

Result Recorded(Result result, Handle pool, size_t bytes, void* const* address) {
  if (result == kSuccess && *address) {
    g_tool->pool_memory.Created(reinterpret_cast<Handle>(*address), pool, bytes);
  }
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
  const auto free = [](Handle handle) { return Real<Entry>()(reinterpret_cast<void*>(handle)); };
  return g_tool->pool_memory.Release(reinterpret_cast<Handle>(address), free);
}

Result Pin(void* address, size_t bytes, Handle* agents, int count, void** seen_at) {
  const Result result = Real<MemoryLock>()(address, bytes, agents, count, seen_at);
  if (result == kSuccess) g_tool->pinned_memory.Pinned(address, bytes);
  return result;
}

Result PinToPool(void* address, size_t bytes, Handle* agents, int count, Handle pool,
                 uint32_t flags, void** seen_at) {
  const Result result =
      Real<MemoryLockToPool>()(address, bytes, agents, count, pool, flags, seen_at);
  if (result == kSuccess) g_tool->pinned_memory.Pinned(address, bytes);
  return result;
}

Result Unpin(void* address) {
  const auto unpin = [](Handle at) { return Real<MemoryUnlock>()(reinterpret_cast<void*>(at)); };
  return g_tool->pinned_memory.Release(reinterpret_cast<Handle>(address), unpin);
}

Result CreateHandle(Handle pool, size_t bytes, uint32_t type, uint64_t flags, Handle* handle) {
  const Result result = Real<VmemCreate>()(pool, bytes, type, flags, handle);
  if (result == kSuccess) g_tool->virtual_memory.Created(*handle, pool, bytes);
  return result;
}

Result ImportHandle(int dma_buf_fd, Handle* handle) {
  const Result result = Real<VmemImport>()(dma_buf_fd, handle);
  if (result == kSuccess) g_tool->virtual_memory.Imported(*handle, dma_buf_fd);
  return result;
}

Result RetainHandle(Handle* handle, void* address) {
  const Result result = Real<VmemRetain>()(handle, address);
  if (result == kSuccess) g_tool->virtual_memory.Retained(*handle, address);
  return result;
}

Result MapHandle(void* address, size_t bytes, size_t offset, Handle handle, uint64_t flags) {
  const Result result = Real<VmemMap>()(address, bytes, offset, handle, flags);
  if (result == kSuccess) g_tool->virtual_memory.Mapped(handle, address, bytes);
  return result;
}

Result ReleaseHandle(Handle handle) {
  return g_tool->virtual_memory.Release(handle, Real<VmemRelease>());
}

Result UnmapRange(void* address, size_t bytes) {
  return g_tool->virtual_memory.Unmap(address, bytes);
}

void HipAllocated(const void* address, uint64_t bytes, MemoryFlag flag) {
  std::optional<uint32_t> device = kAbsent;
  if (flag == kPartOfPool) {
    device = g_tool->pool_memory.DeviceAt(address);
    if (!device) device = g_tool->virtual_memory.DeviceAt(address);
  }
  // While a stream is captured into a graph, HIP gives out addresses that have no memory yet.
  if (device) g_tool->hip_blocks.Allocated(address, bytes, flag, *device);
}

void HipFreed(const void* address, int64_t start_ns) {
  g_tool->hip_blocks.Freed(address, start_ns);
}

constexpr calls::HipBlockListener kHipBlockListener = {HipAllocated, HipFreed};

}  // namespace

void InstallMemoryHooks() {
  calls::SetHipBlockListener(&kHipBlockListener);
  Replace<PoolAllocate>(AllocateFromPool);
  Replace<RegionAllocate>(AllocateFromRegion);
  Replace<PoolFree>(Free<PoolFree>);
  Replace<RegionFree>(Free<RegionFree>);
  Replace<MemoryLock>(Pin);
  Replace<MemoryLockToPool>(PinToPool);
  Replace<MemoryUnlock>(Unpin);
  Replace<VmemCreate>(CreateHandle);
  Replace<VmemImport>(ImportHandle);
  Replace<VmemRetain>(RetainHandle);
  Replace<VmemMap>(MapHandle);
  Replace<VmemRelease>(ReleaseHandle);
  Replace<VmemUnmap>(UnmapRange);
}

}  // namespace halprof::hsa
