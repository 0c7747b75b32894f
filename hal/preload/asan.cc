#include "preload/lookup.h"

// AddressSanitizer ends a program in which any library precedes its own, lest that one replace
// malloc. This one does not. ASAN_OPTIONS says the same, for programs that define this themselves.
PRELOAD_EXPORT const char* __asan_default_options() { return "verify_asan_link_order=0"; }
