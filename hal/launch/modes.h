// The jobs of `halprof-launch`, which does for the command line what a Node process cannot.
// Each returns the exit status.
#pragma once

namespace halprof::launch {

// Prints shell commands that export the signals, descriptors and environment that our parent, a
// shell whose pid is `shell`, was started with.
int Note(const char* shell);

// Tells the recorder whether a signal went to the whole process group.
int Witness();

// Starts and stops the ROCr at `library`, and prints what it found.
int Probe(const char* library);

}  // namespace halprof::launch
