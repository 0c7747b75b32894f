// HIP's tracer callback, which sees the calls that pass the preloaded symbols by: those of a
// library that was opened with RTLD_DEEPBIND, and all of them in a process with no preload.
//
// HIP keeps one callback, and the last to register wins. We take that slot only if the call that
// starts HIP passed the preload by, the slot is empty and no other tracer is loaded. We never take
// it back.
#pragma once

namespace halprof::calls {

// Takes the slot if it may. Call inside hsa_init, which HIP calls as it starts.
void OfferTracerCallback();

// Call when a thread submits work outside any call, in a session that wants calls. If the callback
// would have seen that call, and another tracer has taken its place, the session has lost calls.
void NoteUnlinkedWork();

}  // namespace halprof::calls
