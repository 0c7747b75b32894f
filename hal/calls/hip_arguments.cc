#include "calls/hip_arguments.h"

#include "calls/hip_structs.h"

namespace halprof::calls {
namespace {

template <size_t kAxes>
uint64_t Volume(const uint64_t (&extent)[kAxes]) {
  uint64_t bytes = 1;
  for (const uint64_t length : extent) bytes *= length;
  return bytes;
}

void ApplyKind(uint32_t kind, CopyArguments& copy) {
  const bool within = kind == kDeviceToDeviceKind || kind == kDeviceToDeviceNoCuKind;
  copy.to.said_on_device |= within || kind == kHostToDeviceKind;
  copy.from.said_on_device |= within || kind == kDeviceToHostKind;
}

CopyEnd EndOf(const PitchedEnd& end) {
  return end.array ? CopyEnd{nullptr, true} : CopyEnd{end.address, false};
}

// hipMemoryType, as HIP 6 and later number it.
constexpr uint32_t kHostMemory = 1, kDeviceMemory = 2, kUnifiedMemory = 11;

// Programs clear these structs, so the one pointer that is set says where the end is, in every
// version. Only if several are set does the memory type decide.
template <int kPositionWords, int kPitchWords>
CopyEnd EndOf(const DriverEnd<kPositionWords, kPitchWords>& end) {
  if (end.host && (end.memory_type == kHostMemory || (!end.device && !end.array))) {
    return {end.host, false};
  }
  if (end.memory_type == kUnifiedMemory) return {end.device, false};
  return {end.memory_type == kDeviceMemory || !end.array ? end.device : nullptr, true};
}

template <typename Struct>
CopyArguments FromPitched(const Struct& given) {
  const bool in_bytes = !given.from.array && !given.to.array;
  return {EndOf(given.to), EndOf(given.from), in_bytes ? Volume(given.extent) : 0};
}

template <typename Struct>
CopyArguments FromDriver(const Struct& given) {
  return {EndOf(given.to), EndOf(given.from), Volume(given.extent)};
}

CopyArguments FromStruct(char letter, const void* given) {
  if (letter == 'Y') return FromDriver(*static_cast<const DriverCopy2d*>(given));
  if (letter == 'Z') return FromDriver(*static_cast<const DriverCopy3d*>(given));
  if (letter == 'P') return FromPitched(*static_cast<const PeerCopy3d*>(given));
  CopyArguments copy = FromPitched(*static_cast<const Copy3d*>(given));
  ApplyKind(static_cast<const Copy3d*>(given)->kind, copy);
  return copy;
}

}  // namespace

uint64_t HipArguments::Bytes(uint32_t traits) const {
  if (places_.factors[0] == kNone) return 0;
  uint64_t bytes = traits & preload::kOf32Bits ? 4 : traits & preload::kOf16Bits ? 2 : 1;
  for (const int16_t factor : places_.factors) {
    if (factor != kNone) bytes *= At<uint64_t>(factor);
  }
  return bytes;
}

CopyArguments HipArguments::Copy(uint32_t traits) const {
  const void* parameters = At<const void*>(places_.parameters);
  CopyArguments copy = parameters ? FromStruct(places_.parameters_letter, parameters)
                                  : CopyArguments{{At<const void*>(places_.to)},
                                                  {At<const void*>(places_.from)},
                                                  Bytes(traits)};
  copy.to.said_on_device |= (traits & preload::kToDevice) != 0;
  copy.from.said_on_device |= (traits & preload::kFromDevice) != 0;
  ApplyKind(At<uint32_t>(places_.copy_kind), copy);
  return copy;
}

}  // namespace halprof::calls
