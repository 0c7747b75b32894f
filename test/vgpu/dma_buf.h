// A buffer as a file descriptor, which is how the runtime passes one between KFD and libdrm.
// Unlike a real one, it does not keep its buffer alive, and is of no use to another process.
#pragma once
#include "memory.h"

namespace vgpu {

// Returns a new descriptor, or -1 with errno set. The file has the buffer's size.
int ExportDmaBuf(const Buffer& buffer);

// Returns null if `fd` stands for no buffer of `memory`.
BufferRef BufferOfDmaBuf(const Memory& memory, int fd);

}  // namespace vgpu
