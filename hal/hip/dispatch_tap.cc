#include "hip/dispatch_tap.h"

__thread halprof::hip::DispatchTap* halprof::hip::t_dispatch_tap;

void halprof_internal_set_tap(halprof::hip::DispatchTap* tap) {
  halprof::hip::t_dispatch_tap = tap;
}
