#include "producer/control_block.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#include "include/halprof.h"

namespace halprof {

// Aligned for the largest page size.
alignas(64 << 10) Control g_control = {};

namespace {

// The system call itself: ThreadSanitizer takes libc's mmap for a plain write to the whole range.
bool Remap(int flags, int fd) {
  return syscall(SYS_mmap, &g_control, sizeof g_control, PROT_READ | PROT_WRITE, flags | MAP_FIXED,
                 fd, size_t{0}) != -1;
}

__attribute__((constructor)) void UnsettleGates() { SetGates(g_control, kUnsettledEpoch); }

}  // namespace

void SetGates(Control& control, uint32_t epoch) {
  for (uint32_t& gate : control.gate.epochs) StoreRelease(gate, epoch);
}

bool ShareControlBlock(const Descriptor& shared) { return Remap(MAP_SHARED, shared.get()); }

void UnshareControlBlock() {
  if (!Remap(MAP_PRIVATE | MAP_ANONYMOUS, -1)) SetGates(g_control, 0);
}

}  // namespace halprof

const uint32_t* const halprof_gate = halprof::g_control.gate.epochs;
