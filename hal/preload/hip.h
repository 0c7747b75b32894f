#pragma once

namespace halprof::preload {

// A function that records a call and passes it on to `real`, which dlsym found for `symbol`. It is
// `real` itself if such calls are not recorded, or if another copy of HIP was asked first.
void* StandInForHip(const char* symbol, void* real);

}  // namespace halprof::preload
