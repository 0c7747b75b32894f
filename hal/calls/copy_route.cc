#include "calls/copy_route.h"

#include "base/atomic.h"
#include "base/keep_errno.h"

namespace halprof::calls {
namespace {

MemoryLocator g_locator;

struct LocatedEnd : MemoryPlace {
  bool on_device;
};

LocatedEnd Locate(const CopyEnd& end) {
  const MemoryLocator locator = LoadAcquire(g_locator);
  const MemoryPlace place = locator && end.address ? locator(end.address) : MemoryPlace{};
  return {place, place.known ? place.device != kAbsent : end.said_on_device};
}

CopyDirection Between(const LocatedEnd& to, const LocatedEnd& from) {
  if (!from.on_device) {
    return to.on_device ? CopyDirection::kHostToDevice : CopyDirection::kHostToHost;
  }
  if (!to.on_device) return CopyDirection::kDeviceToHost;
  return to.known && from.known && to.device != from.device ? CopyDirection::kPeer
                                                            : CopyDirection::kDeviceToDevice;
}

}  // namespace

void SetMemoryLocator(MemoryLocator locator) { StoreRelease(g_locator, locator); }

CopyRoute RouteOf(const CopyEnd& to_end, const CopyEnd& from_end) {
  const KeepErrno keep_errno;
  const LocatedEnd to = Locate(to_end), from = Locate(from_end);
  return {Between(to, from), from.device != kAbsent ? from.device : to.device,
          !to.known && !to.on_device};
}

}  // namespace halprof::calls
