// `increment_words` of test/programs/kernels.hip, in a module that also has a prep kernel.
#include "hip_device.h"

extern "C" KERNEL void increment_words(unsigned* x, unsigned long count) {
  if (global_index() < count) x[global_index()] += 1;
}

extern "C" KERNEL void increment_words_prep(unsigned* x, unsigned long count) {
  if (global_index() < count) x[global_index()] += 1;
}
