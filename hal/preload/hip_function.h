// What halprof knows of each HIP function in hip_functions.inc, so that it needs no header of
// HIP's.
//
// A signature has a letter for each parameter. Capitals are those that halprof reads.
//
//   w  a pointer or size    S  the stream              M  hipMemcpy3DParms*
//   i  an int or smaller    C  where a new stream goes P  hipMemcpy3DPeerParms*
//   o  a pointer, see below G  the executable graph    Y  hip_Memcpy2D*
//   g  a dim3               D  the destination         Z  HIP_MEMCPY3D*
//   t  a hipPitchedPtr      F  the source              L  a launch configuration
//   x  a hipExtent          K  the hipMemcpyKind       A  what is freed
//                           N  a factor of the bytes
//                           X  a hipExtent of bytes
//
// HIP gives a tracer the arguments as a struct, in which some pointers are followed by a copy of
// what they point to. A number after a letter is the size of that copy.
#pragma once

#include <cstddef>
#include <cstdint>

#include "generated/records.h"

namespace halprof::preload {

enum HipTrait : uint32_t {
  kBlocks = 1 << 0,     // It waits for the device's earlier work.
  kPerThread = 1 << 1,  // Its null stream is the calling thread's own stream.
  kToDevice = 1 << 2,
  kFromDevice = 1 << 3,
  kOnDevice = kToDevice | kFromDevice,
  kBatch = 1 << 4,  // It makes several copies, which its arguments do not describe to us.
  kFill = 1 << 5,
  kOf16Bits = 1 << 6,
  kOf32Bits = 1 << 7,
  kOnlyIfItLoads = 1 << 8,   // It is recorded only if it loads code or starts the runtime.
  kOnlyIfItStarts = 1 << 9,  // It is recorded only if it starts the runtime.
  kDestroys = 1 << 10,       // Its stream or graph.
  kBeginsCapture = 1 << 11,
  kEndsCapture = 1 << 12,
  kFromPool = 1 << 13,  // It allocates from a pool of HIP's.
  kOnHost = 1 << 14,    // It allocates or pins host memory.
  kManaged = 1 << 15,
};

// The byte offsets of the arguments that halprof reads.
struct ArgumentPlaces {
  static constexpr int16_t kNone = -1;
  int16_t stream = kNone, new_stream = kNone, graph = kNone, to = kNone, from = kNone;
  int16_t copy_kind = kNone, freed = kNone;
  int16_t factors[3] = {kNone, kNone, kNone};
  int16_t parameters = kNone;
  char parameters_letter = 0;
  int16_t end = 0;  // Of all the arguments.

  constexpr void Add(char letter, int offset) {
    const auto at = static_cast<int16_t>(offset);
    if (letter == 'S') stream = at;
    if (letter == 'C') new_stream = at;
    if (letter == 'G') graph = at;
    if (letter == 'D') to = at;
    if (letter == 'F') from = at;
    if (letter == 'K') copy_kind = at;
    if (letter == 'A') freed = at;
    if (letter == 'N') factors[(factors[0] != kNone) + (factors[1] != kNone)] = at;
    for (int axis = 0; letter == 'X' && axis < 3; ++axis) Add('N', offset + 8 * axis);
    if (letter == 'M' || letter == 'P' || letter == 'Y' || letter == 'Z' || letter == 'L') {
      parameters = at;
      parameters_letter = letter;
    }
  }
};

constexpr int SizeOfParameter(char letter) {
  if (letter == 'i' || letter == 'K') return 4;
  if (letter == 'x' || letter == 'X') return 24;
  return letter == 'g' ? 12 : letter == 't' ? 32 : 8;
}

constexpr bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

constexpr int kArgumentRegisters = 6;

// Where x86-64 passes the arguments, as offsets into the six registers followed by the stack.
constexpr ArgumentPlaces PlacesInCall(const char* signature) {
  ArgumentPlaces places;
  int registers = 0, stacked = 0;
  for (; *signature; ++signature) {
    if (IsDigit(*signature)) continue;
    const int words = (SizeOfParameter(*signature) + 7) / 8;
    const bool fits = words <= 2 && registers + words <= kArgumentRegisters;
    places.Add(*signature, 8 * (fits ? registers : kArgumentRegisters + stacked));
    (fits ? registers : stacked) += words;
  }
  places.end = static_cast<int16_t>(8 * (kArgumentRegisters + stacked));
  return places;
}

// Where the arguments are in the struct that HIP gives a tracer.
constexpr ArgumentPlaces PlacesInTrace(const char* signature) {
  ArgumentPlaces places;
  int offset = 0;
  while (const char letter = *signature++) {
    const int size = SizeOfParameter(letter), alignment = size % 8 ? 4 : 8;
    offset = (offset + alignment - 1) / alignment * alignment;
    places.Add(letter, offset);
    int copied = 0;
    while (IsDigit(*signature)) copied = 10 * copied + *signature++ - '0';
    offset += size + copied;
  }
  places.end = static_cast<int16_t>(offset);
  return places;
}

// Each function's place in the table.
enum HipFunctionIndex : uint32_t {
#define HIP_FUNCTION(symbol, ...) kIndexOf_##symbol,
#include "preload/hip_functions.inc"
#undef HIP_FUNCTION
  kHipFunctionCount
};

struct HipFunction {
  const char* symbol;
  CallKind kind;
  uint32_t traits;
  ArgumentPlaces in_call, in_trace;
};

inline constexpr HipFunction kHipFunctions[] = {
#define HIP_FUNCTION(symbol, version, kind, signature, traits) \
  {#symbol, CallKind::kind, traits, PlacesInCall(signature), PlacesInTrace(signature)},
#include "preload/hip_functions.inc"
#undef HIP_FUNCTION
};

}  // namespace halprof::preload
