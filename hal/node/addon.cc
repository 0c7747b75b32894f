// The addon's exports. src/record/native/addon.ts declares and documents them.
#include <malloc.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "base/crc32.h"
#include "base/thread.h"
#include "node/bindings.h"

namespace halprof {
namespace {

// JavaScript has no wall clock finer than a millisecond.
napi_value WallClockNs(Call* call) {
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return call->Get(napi_create_bigint_int64, ToNs(now));
}

napi_value RandomBytes(Call* call, size_t count) {
  std::string bytes(count, 0);
  if (getentropy(bytes.data(), count) != 0) call->Check(ErrnoStatus("getentropy", errno));
  return call->failed() ? nullptr : NewBuffer(*call, bytes);
}

uint32_t Crc32OfBytes(Bytes bytes, uint32_t crc) {
  return FastCrc32()(crc, bytes.data, bytes.size);
}

// Left alone, glibc raises this threshold as blocks are freed, and keeps ever more in each arena.
void ReturnFreedMemory() {
#ifdef M_MMAP_THRESHOLD
  mallopt(M_MMAP_THRESHOLD, 128 << 10);
#endif
}

std::string LockFile(int fd) {
  if (flock(fd, LOCK_EX | LOCK_NB) == 0) return "locked";
  return errno == EWOULDBLOCK ? "busy" : "unsupported";
}

napi_value Exports(Call call) {
  const napi_value hip = call.Object({{"runtime", hip::RuntimeBindings(call)},
                                      {"timer", hip::TimerBindings(call)},
                                      {"ticks", hip::TickBindings(call)}});
  return call.Object({{"Backend", BackendBindings(call)},
                      {"crc32", FastCrc32() ? ToJs(call, &Crc32OfBytes) : nullptr},
                      {"hip", hip},
                      {"launch", LaunchBindings(call)},
                      {"lockFile", &LockFile},
                      {"randomBytes", &RandomBytes},
                      {"returnFreedMemory", &ReturnFreedMemory},
                      {"setErrorFactory", &SetErrorFactory},
                      {"wallClockNs", &WallClockNs},
                      {"threadId", CurrentThreadId()}});
}

}  // namespace
}  // namespace halprof

NAPI_MODULE_INIT() {
  static_cast<void>(exports);
  return halprof::Exports(halprof::Call(env));
}
