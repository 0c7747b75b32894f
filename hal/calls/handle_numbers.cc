#include "calls/handle_numbers.h"

#include "base/keep_errno.h"

namespace halprof::calls {

uint32_t HandleNumbers::Find(uintptr_t handle) {
  const KeepErrno keep_errno;
  std::lock_guard lock(mutex_);
  uint32_t& number = numbers_[handle];
  if (number == 0) number = Take();
  return number;
}

void HandleNumbers::Forget(uintptr_t handle) {
  std::lock_guard lock(mutex_);
  if (numbers_.erase(handle)) StoreRelease(version_, version_ + 1);
}

}  // namespace halprof::calls
