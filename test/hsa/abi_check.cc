// Compiles only if hal/hsa/abi.h agrees with the ROCm headers on the include path.
#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa_api_trace.h>
#include <hsa/hsa_ven_amd_aqlprofile.h>
#include <hsa/hsa_ven_amd_loader.h>

#include <type_traits>

#include "hsa/abi.h"
#include "hsa/counters/aqlprofile.h"

using namespace halprof::hsa;

// Two functions are called alike if their arguments and results have the same sizes.
template <typename T>
constexpr size_t kSize = sizeof(std::conditional_t<std::is_void_v<T>, char[99], T>);
template <typename R, typename... A, typename S, typename... B>
constexpr bool CalledAlike(R (*)(A...), S (*)(B...)) {
  return kSize<R> == kSize<S> && ((kSize<A> == kSize<B>) && ...);
}

// ROCm 5.6 inserted two entries at 144.
constexpr bool kHasInsertion = sizeof(AmdExtTable) >= 456;
constexpr size_t InThisRelease(size_t offset) {
  return !kHasInsertion && offset >= 160 ? offset - 16 : offset;
}

#define ALIKE(Ours, Table, name) \
  static_assert(CalledAlike(static_cast<Ours::Function*>(nullptr), decltype(Table::name##_fn){}))
#define VARIANTS(Ours, first, last)                                                            \
  static_assert(Ours::table == Table::kCore);                                                  \
  static_assert(Ours::offset == offsetof(CoreApiTable, first##_fn));                           \
  static_assert(Ours::offset + 8 * (Ours::variants - 1) == offsetof(CoreApiTable, last##_fn)); \
  ALIKE(Ours, CoreApiTable, first);                                                            \
  ALIKE(Ours, CoreApiTable, last)
#define CORE(Ours, name) VARIANTS(Ours, name, name)
#define AMD(Ours, name)                                                           \
  static_assert(Ours::table == Table::kAmdExt);                                   \
  static_assert(InThisRelease(Ours::offset) == offsetof(AmdExtTable, name##_fn)); \
  ALIKE(Ours, AmdExtTable, name)
#define FIELD(Ours, ours, Theirs, theirs)                          \
  static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs)); \
  static_assert(sizeof(std::remove_extent_t<decltype(Ours::ours)>) == sizeof(Theirs::theirs))
#define VALUE(ours, theirs) static_assert(static_cast<long>(ours) == static_cast<long>(theirs))

CORE(Init, hsa_init);
CORE(IterateAgents, hsa_iterate_agents);
CORE(AgentGetInfo, hsa_agent_get_info);
CORE(QueueCreate, hsa_queue_create);
CORE(QueueDestroy, hsa_queue_destroy);
CORE(QueueInactivate, hsa_queue_inactivate);
CORE(QueueLoadReadIndex, hsa_queue_load_read_index_scacquire);
VARIANTS(QueueLoadWriteIndex, hsa_queue_load_write_index_scacquire,
         hsa_queue_load_write_index_relaxed);
VARIANTS(QueueStoreWriteIndex, hsa_queue_store_write_index_relaxed,
         hsa_queue_store_write_index_screlease);
CORE(QueueStoreWriteIndexRelease, hsa_queue_store_write_index_screlease);
VARIANTS(QueueCasWriteIndex, hsa_queue_cas_write_index_scacq_screl,
         hsa_queue_cas_write_index_screlease);
VARIANTS(QueueAddWriteIndex, hsa_queue_add_write_index_scacq_screl,
         hsa_queue_add_write_index_screlease);
CORE(RegionAllocate, hsa_memory_allocate);
CORE(RegionFree, hsa_memory_free);
CORE(MemoryCopy, hsa_memory_copy);
CORE(SignalDestroy, hsa_signal_destroy);
VARIANTS(SignalStore, hsa_signal_store_relaxed, hsa_signal_store_screlease);
CORE(SignalStoreRelease, hsa_signal_store_screlease);
VARIANTS(SignalWait, hsa_signal_wait_relaxed, hsa_signal_wait_scacquire);
VARIANTS(SignalAndOrXor, hsa_signal_and_relaxed, hsa_signal_xor_scacq_screl);
VARIANTS(SignalExchange, hsa_signal_exchange_relaxed, hsa_signal_exchange_scacq_screl);
VARIANTS(SignalAdd, hsa_signal_add_relaxed, hsa_signal_add_scacq_screl);
VARIANTS(SignalSubtract, hsa_signal_subtract_relaxed, hsa_signal_subtract_scacq_screl);
VARIANTS(SignalCas, hsa_signal_cas_relaxed, hsa_signal_cas_scacq_screl);
VARIANTS(SignalSilentStore, hsa_signal_silent_store_relaxed, hsa_signal_silent_store_screlease);
CORE(ExecutableDestroy, hsa_executable_destroy);
CORE(ExecutableFreeze, hsa_executable_freeze);
CORE(SymbolGetInfo, hsa_executable_symbol_get_info);
CORE(ExecutableIterateSymbols, hsa_executable_iterate_symbols);
CORE(ReaderFromFile, hsa_code_object_reader_create_from_file);
CORE(ReaderFromMemory, hsa_code_object_reader_create_from_memory);
CORE(ReaderDestroy, hsa_code_object_reader_destroy);
CORE(LoadCodeObject, hsa_executable_load_agent_code_object);
VALUE(1016, sizeof(CoreApiTable));

AMD(SetProfilerEnabled, hsa_amd_profiling_set_profiler_enabled);
AMD(AsyncCopyProfiling, hsa_amd_profiling_async_copy_enable);
AMD(AgentIteratePools, hsa_amd_agent_iterate_memory_pools);
AMD(PoolAllocate, hsa_amd_memory_pool_allocate);
AMD(PoolFree, hsa_amd_memory_pool_free);
AMD(AsyncCopy, hsa_amd_memory_async_copy);
#if HSA_AMD_INTERFACE_VERSION_MINOR >= 2
AMD(AsyncCopyOnEngine, hsa_amd_memory_async_copy_on_engine);
#endif
AMD(AgentPoolGetInfo, hsa_amd_agent_memory_pool_get_info);
AMD(MemoryFill, hsa_amd_memory_fill);
AMD(PointerInfo, hsa_amd_pointer_info);
AMD(SignalCreate, hsa_amd_signal_create);
AMD(QueueInterceptCreate, hsa_amd_queue_intercept_create);
AMD(AsyncCopyRect, hsa_amd_memory_async_copy_rect);
AMD(ListenForInternalQueues, hsa_amd_runtime_queue_create_register);
AMD(MemoryLock, hsa_amd_memory_lock);
AMD(MemoryUnlock, hsa_amd_memory_unlock);
AMD(MemoryLockToPool, hsa_amd_memory_lock_to_pool);
AMD(SvmPrefetch, hsa_amd_svm_prefetch_async);
#if HSA_AMD_INTERFACE_VERSION_MINOR >= 4
AMD(VmemCreate, hsa_amd_vmem_handle_create);
AMD(VmemRelease, hsa_amd_vmem_handle_release);
AMD(VmemMap, hsa_amd_vmem_map);
AMD(VmemUnmap, hsa_amd_vmem_unmap);
AMD(VmemImport, hsa_amd_vmem_import_shareable_handle);
AMD(VmemRetain, hsa_amd_vmem_retain_alloc_handle);
AMD(VmemGetProperties, hsa_amd_vmem_get_alloc_properties_from_handle);
VALUE(sizeof(Handle), sizeof(hsa_amd_vmem_alloc_handle_t));
VALUE(sizeof(uint32_t), sizeof(hsa_amd_memory_type_t));
#endif

FIELD(TableVersion, major, ApiTableVersion, major_id);
FIELD(TableVersion, size, ApiTableVersion, minor_id);
FIELD(TableVersion, step, ApiTableVersion, step_id);
VALUE(sizeof(TableVersion), sizeof(ApiTableVersion));
FIELD(RootTable, core, HsaApiTable, core_);
FIELD(RootTable, amd_ext, HsaApiTable, amd_ext_);

FIELD(QueueHeader, type, hsa_queue_t, type);
FIELD(QueueHeader, base_address, hsa_queue_t, base_address);
FIELD(QueueHeader, doorbell_signal, hsa_queue_t, doorbell_signal);
FIELD(QueueHeader, size, hsa_queue_t, size);
FIELD(QueueHeader, id, hsa_queue_t, id);
FIELD(QueueMemory, write_index, amd_queue_t, write_dispatch_id);
FIELD(QueueMemory, read_index, amd_queue_t, read_dispatch_id);
VALUE(kCooperativeQueue, HSA_QUEUE_TYPE_COOPERATIVE);

FIELD(SignalMemory, value, amd_signal_t, value);
FIELD(SignalMemory, start_tick, amd_signal_t, start_ts);
FIELD(SignalMemory, end_tick, amd_signal_t, end_ts);
FIELD(SignalMemory, kind, amd_signal_t, kind);
FIELD(SignalMemory, queue, amd_signal_t, queue_ptr);
VALUE(kDoorbellSignal, AMD_SIGNAL_KIND_DOORBELL);
VALUE(kSignalBytes, sizeof(amd_signal_t));
VALUE(kGpuOnlySignal, HSA_AMD_SIGNAL_AMD_GPU_ONLY);
FIELD(Extent, z, hsa_dim3_t, z);
VALUE(kRectToDevice, hsaHostToDevice);
VALUE(kRectFromDevice, hsaDeviceToHost);
VALUE(kRectToDevice | kRectFromDevice, hsaDeviceToDevice);

FIELD(PointerFacts, type, hsa_amd_pointer_info_t, type);
FIELD(PointerFacts, owner, hsa_amd_pointer_info_t, agentOwner);
VALUE(kUnknownPointer, HSA_EXT_POINTER_TYPE_UNKNOWN);
VALUE(kLockedPointer, HSA_EXT_POINTER_TYPE_LOCKED);
#if HSA_AMD_INTERFACE_VERSION_MINOR >= 15
VALUE(kReservedPointer, HSA_EXT_POINTER_TYPE_RESERVED_ADDR);
#endif

using Dispatch = hsa_kernel_dispatch_packet_t;
VALUE(sizeof(Packet), sizeof(Dispatch));
FIELD(Packet, header, Dispatch, header);
FIELD(Packet, workgroup_size, Dispatch, workgroup_size_x);
FIELD(Packet, grid_size, Dispatch, grid_size_x);
FIELD(Packet, private_segment_size, Dispatch, private_segment_size);
FIELD(Packet, group_segment_size, Dispatch, group_segment_size);
FIELD(Packet, kernel_object, Dispatch, kernel_object);
FIELD(Packet, completion_signal, Dispatch, completion_signal);
FIELD(Packet, completion_signal, hsa_agent_dispatch_packet_t, completion_signal);
FIELD(Packet, completion_signal, hsa_barrier_and_packet_t, completion_signal);
FIELD(Packet, completion_signal, hsa_barrier_or_packet_t, completion_signal);
FIELD(Packet, completion_signal, hsa_amd_barrier_value_packet_t, completion_signal);
VALUE(offsetof(Packet, setup), offsetof(hsa_amd_vendor_packet_header_t, AmdFormat));
VALUE(kVendorPacket, HSA_PACKET_TYPE_VENDOR_SPECIFIC);
VALUE(kInvalidPacket, HSA_PACKET_TYPE_INVALID);
VALUE(kDispatchPacket, HSA_PACKET_TYPE_KERNEL_DISPATCH);
VALUE(kBarrierAndPacket, HSA_PACKET_TYPE_BARRIER_AND);
VALUE(kAgentDispatchPacket, HSA_PACKET_TYPE_AGENT_DISPATCH);
VALUE(kBarrierOrPacket, HSA_PACKET_TYPE_BARRIER_OR);
VALUE(kBarrierValueFormat, HSA_AMD_PACKET_TYPE_BARRIER_VALUE);

VALUE(kSuccess, HSA_STATUS_SUCCESS);
VALUE(kAgentName, HSA_AGENT_INFO_NAME);
VALUE(kAgentDevice, HSA_AGENT_INFO_DEVICE);
VALUE(kAgentBdfId, HSA_AMD_AGENT_INFO_BDFID);
VALUE(kAgentProductName, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
VALUE(kAgentDomain, HSA_AMD_AGENT_INFO_DOMAIN);
VALUE(kAgentUuid, HSA_AMD_AGENT_INFO_UUID);
VALUE(kGpuDevice, HSA_DEVICE_TYPE_GPU);
VALUE(kPoolAccess, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS);
VALUE(kAllowedByDefault, HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT);
VALUE(kSymbolType, HSA_EXECUTABLE_SYMBOL_INFO_TYPE);
VALUE(kSymbolNameLength, HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH);
VALUE(kSymbolName, HSA_EXECUTABLE_SYMBOL_INFO_NAME);
VALUE(kSymbolKernelObject, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT);
VALUE(kKernelSymbol, HSA_SYMBOL_KIND_KERNEL);
#if HSA_AMD_INTERFACE_VERSION_MINOR >= 6
VALUE(kAgentTimestampFrequency, HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY);
VALUE(kInterceptMarkerFormat, AMD_AQL_FORMAT_INTERCEPT_MARKER);
#endif

CORE(GetExtensionTable, hsa_system_get_major_extension_table);
AMD(QueueSetComputeUnitMask, hsa_amd_queue_cu_set_mask);
#if HSA_AMD_INTERFACE_VERSION_MINOR >= 6
AMD(QueueGetComputeUnitMask, hsa_amd_queue_cu_get_mask);
#else
// ROCm 5.2 has it three entries earlier. Our offset is past that table's end, so we go without.
static_assert(InThisRelease(QueueGetComputeUnitMask::offset) >= sizeof(AmdExtTable));
#endif
AMD(PoolGetInfo, hsa_amd_memory_pool_get_info);
AMD(AllowAccess, hsa_amd_agents_allow_access);
VALUE(kOutOfResources, HSA_STATUS_ERROR_OUT_OF_RESOURCES);
VALUE(kBarrierBit, 1 << HSA_PACKET_HEADER_BARRIER);
VALUE(kSystemFences, HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                         HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE);
VALUE(kDependenciesOffset, offsetof(hsa_barrier_and_packet_t, dep_signal));
VALUE(kDependenciesOffset, offsetof(hsa_barrier_or_packet_t, dep_signal));
VALUE(kAgentComputeUnits, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
VALUE(kAgentClockMhz, HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY);
VALUE(kAgentShaderEngines, HSA_AMD_AGENT_INFO_NUM_SHADER_ENGINES);
VALUE(kAgentArraysPerEngine, HSA_AMD_AGENT_INFO_NUM_SHADER_ARRAYS_PER_SE);
VALUE(kPoolFlags, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS);
VALUE(kKernargPool, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT);
VALUE(kCoarseGrainedPool, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED);
VALUE(kSymbolAgent, HSA_EXECUTABLE_SYMBOL_INFO_AGENT);
#if HSA_AMD_INTERFACE_VERSION_MINOR >= 14
VALUE(kAgentXccs, HSA_AMD_AGENT_INFO_NUM_XCC);
VALUE(kExecutableMemory, HSA_AMD_MEMORY_POOL_EXECUTABLE_FLAG);
VALUE(Aqlprofile::kSimdSelection, HSA_VEN_AMD_AQLPROFILE_PARAMETER_NAME_SIMD_SELECTION);
VALUE(Aqlprofile::kBufferBytes, HSA_VEN_AMD_AQLPROFILE_PARAMETER_NAME_ATT_BUFFER_SIZE);
#endif
VALUE(Aqlprofile::kTargetComputeUnit, HSA_VEN_AMD_AQLPROFILE_PARAMETER_NAME_COMPUTE_UNIT_TARGET);
VALUE(Aqlprofile::kEngineMask, HSA_VEN_AMD_AQLPROFILE_PARAMETER_NAME_SE_MASK);
FIELD(Aqlprofile::BlockQuery, instances, hsa_ven_amd_aqlprofile_id_query_t, instance_count);

using Loader = hsa_ven_amd_loader_1_01_pfn_t;
VALUE(kLoaderExtension, HSA_EXTENSION_AMD_LOADER);
VALUE(kAqlprofileExtension, HSA_EXTENSION_AMD_AQLPROFILE);
VALUE(sizeof(LoaderTable), sizeof(Loader));
FIELD(LoaderTable, query_host_address, Loader, hsa_ven_amd_loader_query_host_address);
FIELD(LoaderTable, iterate_code_objects, Loader,
      hsa_ven_amd_loader_executable_iterate_loaded_code_objects);
FIELD(LoaderTable, code_object_info, Loader, hsa_ven_amd_loader_loaded_code_object_get_info);
VALUE(kCodeObjectAgent, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_AGENT);
VALUE(kCodeObjectDelta, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_LOAD_DELTA);
VALUE(kCodeObjectLoadBytes, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_LOAD_SIZE);
VALUE(kCodeObjectUriLength, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_URI_LENGTH);
VALUE(kCodeObjectUri, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_URI);
