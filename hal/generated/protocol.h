// Generated from schemas/ by `npm run generate`. Do not edit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace halprof {

// Covers messages, the control block, rings and record layouts. It must match exactly.
constexpr uint32_t kProtocolVersion = 2;

// The first bytes of every message: HPRF.
constexpr uint32_t kMessageMagic = 0x46525048;

// The source of the collector's own samples.
constexpr uint32_t kSamplerSource = 0;

// The source of the recorder's JavaScript threads. Native producers come after it.
constexpr uint32_t kSdkSource = 1;

// Counts the records of processes that were let go while the sink was failing.
constexpr uint32_t kReleasedSource = 0xFFFFFFFF;

// The largest capacity of a ring.
constexpr uint32_t kMaxRingSlots = 0x400000;

// The most text that one record carries through a ring.
constexpr uint32_t kMaxRingTextBytes = 0x10000;

// The longest text in which a session says what to count and trace.
constexpr uint32_t kMaxCounterPlanBytes = 0x4000;

// The id of a GPU's counter set is its id in the plan times this, plus the producer's number for the GPU.
constexpr uint64_t kDevicesPerCounterSet = 0x10000;

// An allocation id is an event id plus this, which is above any address. Event ids only rise, so an allocation id shows whether an earlier session made it.
constexpr uint64_t kAllocationIdBase = 0x0A110000000000;

// Has the path of the recorder's socket.
constexpr char kEndpointVariable[] = "HALPROF_ENDPOINT";

// Names the folder in which a process says why it could not be recorded.
constexpr char kExcusesVariable[] = "HALPROF_EXCUSES";

// Is set for a program that was given the ROCTx preload.
constexpr char kRoctxVariable[] = "HALPROF_ROCTX";

// Starts the names of the variables that hal/launch/note.cc describes.
constexpr char kInheritedVariable[] = "HALPROF_INHERITED";

// Is set for a program that is to take no call stacks, even between sessions.
constexpr char kNoStacksVariable[] = "HALPROF_NO_STACKS";

// How much of the start of a file is in a stack frame's hash of it. That holds its headers and its build id.
constexpr uint32_t kLibraryHashBytes = 4096;

// Where launchers put a process's rank. They run inside one another, so the innermost come first.
constexpr const char* kRankVariables[] = {"RANK", "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "FLUX_TASK_RANK", "SLURM_PROCID"};

enum class MessageKind : uint32_t {
  kNone = 0,
  kHello = 1,
  kRing = 2,
  kNudge = 3,
  kHarvested = 4,
  kRequest = 5,
  kLeaving = 6,
  kHarvest = 7,
  kReply = 8,
  kRefusal = 9,
  kLargeRecord = 10,
};

enum Mishap : uint32_t {
  kUnsizedEvent = 1,
  kNoDescriptor = 2,
  kNoSharedMemory = 4,
  kRangesCut = 8,
  kCallsLost = 16,
};

enum ProducerTrait : uint32_t {
  kHarvests = 1,
  kHsaLoaded = 2,
  kLogOverflowed = 4,
  kExited = 8,
  kUsesRoctx = 256,
  kRoctxUnseen = 512,
};

enum class Request : uint32_t {
  kNone = 0,
  kBegin = 1,
  kFlush = 2,
  kEnd = 3,
  kDump = 4,
  kStatus = 5,
};

enum class StatusCode : uint32_t {
  kOk = 0,
  kCancelled = 1,
  kUnknown = 2,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kAborted = 10,
  kOutOfRange = 11,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kDataLoss = 15,
  kUnauthenticated = 16,
  kDeferred = 17,
  kIncompatible = 18,
};

struct MessageFields {
  uint32_t magic = {};
  uint32_t version = {};
  MessageKind kind = {};
  uint32_t type = {};
  uint64_t value = {};
  uint32_t epoch = {};
  char text[484] = {};
};
static_assert(sizeof(MessageFields) == 512);
static_assert(offsetof(MessageFields, magic) == 0);
static_assert(offsetof(MessageFields, version) == 4);
static_assert(offsetof(MessageFields, kind) == 8);
static_assert(offsetof(MessageFields, type) == 12);
static_assert(offsetof(MessageFields, value) == 16);
static_assert(offsetof(MessageFields, epoch) == 24);
static_assert(offsetof(MessageFields, text) == 28);

}  // namespace halprof
