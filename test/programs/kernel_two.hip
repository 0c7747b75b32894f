// kernel_one.hip and kernel_two.hip differ only in the name, so they load at the same addresses.
#include "hip_device.h"

extern "C" KERNEL void kernel_two() {}
