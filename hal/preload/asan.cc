#include "preload/lookup.h"

// AddressSanitizer ends a program in which any library is loaded before its own, in case that
// library replaces malloc. Ours does not, so the check is turned off. The recorder also turns it
// off in ASAN_OPTIONS, for programs that define this function themselves.
PRELOAD_EXPORT const char* __asan_default_options() { return "verify_asan_link_order=0"; }
