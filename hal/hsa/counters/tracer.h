#pragma once

#include <cstdint>
#include <memory>

#include "base/atomic.h"
#include "base/thread.h"
#include "generated/records.h"
#include "hsa/counters/gpu_memory.h"

namespace halprof::hsa {

// The packets and the buffer of one thread trace at a time, of one compute unit.
class Tracer {
 public:
  static constexpr uint32_t kBufferBytes = 16 << 20;

  // Call each time that the runtime starts, as hooks are installed.
  static void NoteRuntimeStart();
  // Null if aqlprofile cannot make one.
  static std::unique_ptr<Tracer> Create(const Aqlprofile& library, Handle agent,
                                        const std::string& gfx_target);
  // Not while it is reading.
  ~Tracer();

  const Packet& start() const { return packets_[0]; }
  const Packet& stop() const { return packets_[1]; }

  // Copies the finished trace from the device, and sends it to session `epoch` with the fields of
  // `record`. It does so on a thread of its own: the runtime's copy may wait behind one of the
  // program's, which may wait for a packet that the caller has yet to pass on.
  void BeginReading(const ExecutableTrace& record, uint32_t epoch);
  bool reading() const { return LoadAcquire(reading_); }
  // The size of the trace that was read last.
  uint64_t bytes_read() const { return bytes_read_; }

 private:
  Tracer(const Aqlprofile& library, Handle agent) : library_(library), memory_(agent) {}
  void ReadAndSend(ExecutableTrace record, uint32_t epoch);

  const Aqlprofile& library_;
  GpuMemory memory_;
  Aqlprofile::Allocator allocate_ = memory_.allocator();
  Handle handle_ = 0;
  Packet packets_[2] = {};
  bool reading_ = false;
  uint64_t bytes_read_ = 0;
  Thread thread_;
};

}  // namespace halprof::hsa
