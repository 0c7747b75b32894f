// The parts of ROCr's binary interface that the tool uses, so that building needs nothing from AMD.
// test/hsa/abi.test.js holds them against the headers of the ROCm releases that the tests run.
#pragma once

#include <cstddef>
#include <cstdint>

namespace halprof::hsa {

using Result = int;
constexpr Result kSuccess = 0;
constexpr Result kOutOfResources = 0x1008;

// Agents, signals, executables and symbols are structs of one 64-bit word, passed as that word.
using Handle = uint64_t;

// hsa_queue_t
struct QueueHeader {
  uint32_t type;
  uint32_t features;
  void* base_address;
  Handle doorbell_signal;
  uint32_t size;
  uint32_t reserved;
  uint64_t id;
};

constexpr uint32_t kCooperativeQueue = 2;

// amd_queue_t, as far as its indices. The device reads and writes these very words.
struct QueueMemory {
  QueueHeader header;
  uint32_t unused0[4];
  uint64_t write_index;
  uint32_t unused1[16];
  uint64_t read_index;
};

// Every handle has this much behind it, though not always the queue's own (hsa/real_queue.h).
inline QueueMemory& MemoryOf(const QueueHeader* queue) {
  return *reinterpret_cast<QueueMemory*>(const_cast<QueueHeader*>(queue));
}

// hsa_amd_queue_create_desc_t, which is newer than the releases that the tests run.
struct QueueDescriptor {
  uint16_t version;
  uint16_t flags;
  uint8_t engine;
  uint8_t settings[27];
  QueueHeader* queue;  // Written by the runtime.
  const uint32_t* cu_mask;
  uint32_t compute_type;
  uint8_t more_settings[44];
};
static_assert(sizeof(QueueDescriptor) == 96);
constexpr uint16_t kQueueDescriptorVersion = 1;
constexpr uint16_t kRingOnDevice = 1;
constexpr uint8_t kComputeEngine = 0;

// amd_signal_t. A signal's handle is its address.
struct SignalMemory {
  int64_t kind;
  int64_t value;
  uint64_t event_mailbox;
  uint32_t event_id;
  uint32_t reserved;
  uint64_t start_tick;
  uint64_t end_tick;
  const QueueHeader* queue;  // Of a doorbell.
};
constexpr int64_t kDoorbellSignal = -1;

inline SignalMemory& MemoryOf(Handle signal) { return *reinterpret_cast<SignalMemory*>(signal); }

// What follows amd_signal_t in ROCr's SharedSignal, which no public header describes. A copy engine
// writes its ticks here, because it needs them 32-byte aligned.
struct SdmaTicks {
  uint64_t start_tick;
  uint64_t unrelated[3];
  uint64_t end_tick;
};
constexpr size_t kSignalBytes = 64;

inline const SdmaTicks& SdmaTicksOf(Handle signal) {
  return *reinterpret_cast<const SdmaTicks*>(signal + kSignalBytes);
}

// hsa_dim3_t
struct Extent {
  uint32_t x, y, z;
};

// The values of hsa_amd_copy_direction_t are made of these bits.
constexpr int kRectToDevice = 1, kRectFromDevice = 2;

// hsa_kernel_dispatch_packet_t. Every kind of packet that we know has its signal in this place.
struct Packet {
  uint16_t header;
  uint16_t setup;  // In a vendor packet, the low byte is its format.
  uint16_t workgroup_size[3];
  uint16_t reserved0;
  uint32_t grid_size[3];
  uint32_t private_segment_size;
  uint32_t group_segment_size;
  uint64_t kernel_object;
  void* kernarg_address;
  uint64_t reserved2;
  Handle completion_signal;
};
static_assert(sizeof(Packet) == 64);

// What hsa_amd_ext_kernel_dispatch_packet_t has in place of `grid_size`. The rest that we read is
// where it is in a Packet. It is newer than the releases that the tests run.
struct ClusterGrid {
  uint32_t count_x;
  uint16_t count_y, count_z;
  uint8_t size[3];  // In workgroups.
  uint8_t hint;
};
static_assert(sizeof(ClusterGrid) == sizeof(Packet::grid_size));

// The low byte of a packet's header.
enum PacketType : uint8_t {
  kVendorPacket = 0,
  kInvalidPacket = 1,
  kDispatchPacket = 2,
  kBarrierAndPacket = 3,
  kAgentDispatchPacket = 4,
  kBarrierOrPacket = 5,
};

// The rest of a packet's header.
constexpr uint16_t kBarrierBit = 1 << 8, kSystemFences = 2 << 9 | 2 << 11;
// Where a barrier packet has the five signals that it waits for.
constexpr size_t kDependenciesOffset = 8;

enum VendorFormat : uint8_t {
  kCommandBufferFormat = 1,
  kBarrierValueFormat = 2,
  kClusterDispatchFormat = 3,
  kInterceptMarkerFormat = 0xFE,  // Another tool's note to itself. It has no signal.
};

enum AgentInfo : int {
  kAgentName = 0,
  kAgentDevice = 17,
  kAgentComputeUnits = 0xA002,
  kAgentClockMhz = 0xA003,
  kAgentBdfId = 0xA006,
  kAgentProductName = 0xA009,
  kAgentShaderEngines = 0xA00C,
  kAgentArraysPerEngine = 0xA00D,
  kAgentDomain = 0xA00F,
  kAgentUuid = 0xA011,
  kAgentTimestampFrequency = 0xA016,
  kAgentXccs = 0xA111,
};
constexpr uint32_t kGpuDevice = 1;

// An attribute of an agent and a pool, and the value that it has only for the pool's owner.
constexpr int kPoolAccess = 0;
constexpr uint32_t kAllowedByDefault = 1;

// An attribute of a pool and two of its bits, and a flag of an allocation.
constexpr int kPoolFlags = 1;
constexpr uint32_t kKernargPool = 1, kCoarseGrainedPool = 4;
constexpr uint32_t kExecutableMemory = 4;

enum SymbolInfo : int {
  kSymbolType = 0,
  kSymbolNameLength = 1,
  kSymbolName = 2,
  kSymbolAgent = 20,
  kSymbolKernelObject = 22,
};
constexpr uint32_t kKernelSymbol = 1;

// hsa_amd_pointer_info_t, as far as its owner.
struct PointerFacts {
  uint32_t size;
  uint32_t type;
  uint64_t unused[4];
  Handle owner;
};
constexpr uint32_t kUnknownPointer = 0, kLockedPointer = 2, kReservedPointer = 5;

// hsa_ven_amd_loader_1_01_pfn_t
struct LoaderTable {
  Result (*query_host_address)(const void* device_address, const void** host_address);
  void* unused[2];
  Result (*iterate_code_objects)(Handle executable, Result (*)(Handle, Handle, void*), void*);
  Result (*code_object_info)(Handle code_object, int what, void* value);
};
constexpr uint16_t kLoaderExtension = 0x201, kAqlprofileExtension = 0x202;

enum CodeObjectInfo : int {
  kCodeObjectAgent = 3,
  kCodeObjectDelta = 8,
  kCodeObjectLoadBytes = 10,
  kCodeObjectUriLength = 11,
  kCodeObjectUri = 12,
};

// Such a signal takes no KFD event and raises no interrupt.
constexpr uint64_t kGpuOnlySignal = 1;

// Every API table starts with this.
struct TableVersion {
  uint32_t major;
  uint32_t size;  // In bytes. ROCr calls it the minor version.
  uint32_t step;
  uint32_t reserved;
};

// HsaApiTable
struct RootTable {
  TableVersion version;
  TableVersion* core;
  TableVersion* amd_ext;
};

enum class Table { kCore, kAmdExt };

// A function's place, by byte offset in the tables of ROCm 5.6 and later. `variants` entries in a
// row differ only in memory order.
template <Table kTable, size_t kOffset, typename Signature, size_t kVariants = 1>
struct Entry {
  static constexpr Table table = kTable;
  static constexpr size_t offset = kOffset;
  static constexpr size_t variants = kVariants;
  using Function = Signature;
  template <size_t kIndex>
  using Variant = Entry<kTable, kOffset + 8 * kIndex, Signature>;
};

template <size_t kOffset, typename Signature, size_t kVariants = 1>
using Core = Entry<Table::kCore, kOffset, Signature, kVariants>;
template <size_t kOffset, typename Signature>
using AmdExt = Entry<Table::kAmdExt, kOffset, Signature>;

using QueueCreator = Result(Handle agent, uint32_t size, uint32_t type, void* callback, void* data,
                            uint32_t private_bytes, uint32_t group_bytes, QueueHeader** queue);

using Visitor = Result (*)(Handle, void*);

using Init = Core<16, Result()>;
using IterateAgents = Core<56, Result(Visitor, void*)>;
using AgentGetInfo = Core<64, Result(Handle, int, void*)>;
using QueueCreate = Core<72, QueueCreator>;
using QueueDestroy = Core<88, Result(QueueHeader*)>;
using QueueInactivate = Core<96, Result(QueueHeader*)>;
using QueueLoadReadIndex = Core<104, uint64_t(const QueueHeader*)>;
using QueueLoadWriteIndex = Core<120, uint64_t(const QueueHeader*), 2>;
using QueueStoreWriteIndex = Core<136, void(const QueueHeader*, uint64_t), 2>;
using QueueStoreWriteIndexRelease = QueueStoreWriteIndex::Variant<1>;
using QueueCasWriteIndex = Core<152, uint64_t(const QueueHeader*, uint64_t, uint64_t), 4>;
using QueueAddWriteIndex = Core<184, uint64_t(const QueueHeader*, uint64_t), 4>;
using RegionAllocate = Core<280, Result(Handle, size_t, void**)>;
using RegionFree = Core<288, Result(void*)>;
using MemoryCopy = Core<296, Result(void*, const void*, size_t)>;
using SignalDestroy = Core<320, Result(Handle)>;
using SignalStore = Core<344, void(Handle, int64_t), 2>;
using SignalStoreRelease = SignalStore::Variant<1>;
using SignalWait = Core<360, int64_t(Handle, int, int64_t, uint64_t, int), 2>;
using SignalAndOrXor = Core<376, void(Handle, int64_t), 12>;
using SignalExchange = Core<472, int64_t(Handle, int64_t), 4>;
using SignalAdd = Core<504, void(Handle, int64_t), 4>;
using SignalSubtract = Core<536, void(Handle, int64_t), 4>;
using SignalCas = Core<568, int64_t(Handle, int64_t, int64_t), 4>;
using ExecutableDestroy = Core<688, Result(Handle)>;
using ExecutableFreeze = Core<704, Result(Handle, const char*)>;
using SymbolGetInfo = Core<760, Result(Handle, int, void*)>;
using ExecutableIterateSymbols =
    Core<768, Result(Handle, Result (*)(Handle, Handle, void*), void*)>;
using GetExtensionTable = Core<800, Result(uint16_t, uint16_t major, size_t bytes, void*)>;
using SignalSilentStore = Core<832, void(Handle, int64_t), 2>;
using ReaderFromFile = Core<936, Result(int, Handle*)>;
using ReaderFromMemory = Core<944, Result(const void*, size_t, Handle*)>;
using ReaderDestroy = Core<952, Result(Handle)>;
using LoadCodeObject =
    Core<976, Result(Handle executable, Handle agent, Handle reader, const char*, Handle*)>;

using SetProfilerEnabled = AmdExt<32, Result(QueueHeader*, int)>;
using AsyncCopyProfiling = AmdExt<40, Result(bool)>;
using QueueSetComputeUnitMask = AmdExt<96, Result(const QueueHeader*, uint32_t, const uint32_t*)>;
using PoolGetInfo = AmdExt<104, Result(Handle, int, void*)>;
using AgentIteratePools = AmdExt<112, Result(Handle, Visitor, void*)>;
using PoolAllocate = AmdExt<120, Result(Handle, size_t, uint32_t, void**)>;
using PoolFree = AmdExt<128, Result(void*)>;
using AsyncCopy = AmdExt<136, Result(void*, Handle, const void*, Handle, size_t, uint32_t,
                                     const Handle*, Handle)>;
using AsyncCopyOnEngine = AmdExt<144, Result(void*, Handle, const void*, Handle, size_t, uint32_t,
                                             const Handle*, Handle, uint32_t, bool)>;
using AgentPoolGetInfo = AmdExt<160, Result(Handle agent, Handle pool, int, void*)>;
using AllowAccess = AmdExt<168, Result(uint32_t, const Handle*, const uint32_t*, const void*)>;
using MemoryLock = AmdExt<192, Result(void*, size_t, Handle* agents, int, void**)>;
using MemoryUnlock = AmdExt<200, Result(void*)>;
using MemoryFill = AmdExt<208, Result(void*, uint32_t, size_t words)>;
using PointerInfo = AmdExt<240, Result(const void*, PointerFacts*, void*, uint32_t*, Handle**)>;
using SignalCreate = AmdExt<280, Result(int64_t, uint32_t, const Handle*, uint64_t, Handle*)>;
using QueueInterceptCreate = AmdExt<312, QueueCreator>;
using AsyncCopyRect =
    AmdExt<336, Result(const void*, const void*, const void*, const void*, const Extent*, Handle,
                       int, uint32_t, const Handle*, Handle)>;
using InternalQueueListener = void (*)(const QueueHeader*, Handle agent, void* data);
using ListenForInternalQueues = AmdExt<344, Result(InternalQueueListener, void* data)>;
using MemoryLockToPool =
    AmdExt<352, Result(void*, size_t, Handle* agents, int, Handle pool, uint32_t, void**)>;
using SvmPrefetch = AmdExt<400, Result(void*, size_t, Handle, uint32_t, const Handle*, Handle)>;
using QueueGetComputeUnitMask = AmdExt<432, Result(const QueueHeader*, uint32_t, uint32_t*)>;

// The virtual-memory API, from ROCm 6.0.
using VmemCreate = AmdExt<472, Result(Handle pool, size_t, uint32_t, uint64_t, Handle*)>;
using VmemRelease = AmdExt<480, Result(Handle)>;
using VmemMap = AmdExt<488, Result(void*, size_t bytes, size_t offset, Handle, uint64_t)>;
using VmemUnmap = AmdExt<496, Result(void*, size_t)>;
using VmemImport = AmdExt<528, Result(int, Handle*)>;
using VmemRetain = AmdExt<536, Result(Handle*, void*)>;
using VmemGetProperties = AmdExt<544, Result(Handle, Handle* pool, uint32_t* type)>;

// Newer than the releases that the tests run. The last came with step 0x10 of the table.
using CountedQueueAcquire =
    AmdExt<624, Result(Handle, uint32_t, uint32_t, void*, void*, uint64_t, QueueHeader**)>;
using CountedQueueRelease = AmdExt<632, Result(QueueHeader*)>;
using AsyncBatchCopy = AmdExt<640, Result(const void*, uint32_t, uint32_t, const Handle*)>;
using QueueCreateFromDescriptors = AmdExt<704, Result(Handle, QueueDescriptor*, uint32_t)>;

}  // namespace halprof::hsa
