// What kernels need from <hip/hip_runtime.h>, which cannot be used without AMD's device libraries.
#pragma once

#define KERNEL __attribute__((global))
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))

DEVICE inline unsigned thread_index() { return __builtin_amdgcn_workitem_id_x(); }
DEVICE inline unsigned block_index() { return __builtin_amdgcn_workgroup_id_x(); }
DEVICE inline unsigned block_size() { return __builtin_amdgcn_workgroup_size_x(); }
DEVICE inline unsigned global_index() { return block_index() * block_size() + thread_index(); }

DEVICE inline void sync_block() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
