// Call stacks, each stored once in the metadata log. The program only unwinds: a frame is logged as
// a library and an offset, and the recorder looks up its function (record/session/stack-names.ts).
#pragma once

#include <cstdint>

namespace halprof {

// Whether stacks are taken now. Between sessions they are, for the sake of memory that a later
// session finds allocated, unless HALPROF_NO_STACKS is set.
bool WantsStacks();

// The id of the calling thread's stack, less libhalprof's innermost frames. It is 0 if stacks are
// not wanted, while another thread forks, and in a signal handler that interrupted this function.
// It takes a few microseconds, and keeps errno. The caller must hold no lock of the Connection's.
uint32_t TakeStack();

}  // namespace halprof
