#pragma once

#include "base/status.h"
#include "generated/records.h"
#include "include/halprof.h"

namespace halprof {

// Keeps a failure for halprof_last_error, and returns the status's number.
halprof_status_t SetLastError(const Status& status);

// Reports that `function` was given a struct that is missing or smaller than its first version.
halprof_status_t ReportBadStruct(const char* function, const void* given);

// As ReportBadStruct, and counts the event as dropped.
void DropBadEvent(ChunkType type, const char* function, const void* given);

}  // namespace halprof
