// A program of several scenarios, one of which runs: `program CODE_OBJECT scenario=NAME`.
#pragma once
#include <map>

#include "hsa_program.h"

// One GPU with the test kernels, and a queue of `slots` slots.
struct Scene {
  const Arguments& args;
  Gpu gpu = StartHsa(args.code_object())[0];
  hsa_queue_t* queue = gpu.NewQueue(args.Number("slots", 1024));
  Kernel wait = gpu.Find("timed_wait");
  void* brief = Kernargs({2000});

  // Its grid is 64 x `tag` work-items wide, by which a test tells it from the others.
  Packet Tagged(uint32_t tag, hsa_signal_t signal = {}) const {
    return Dispatch(wait, brief, signal, 64 * tag);
  }
  Packet Lasting(uint64_t ns, uint32_t tag, hsa_signal_t signal = {}) const {
    return Dispatch(wait, Kernargs({ns}), signal, 64 * tag);
  }
};

// Holds back a queue's later packets until it is opened.
struct Gate {
  const hsa_signal_t signal = NewSignal();
  explicit Gate(hsa_queue_t* queue) { Submit(queue, Barrier({}, signal)); }
  void Open() const { hsa_signal_store_screlease(signal, 0); }
};

// Prints `word`, and waits for a line on standard input.
inline void Rendezvous(const char* word) {
  puts(word);
  fflush(stdout);
  for (int c; (c = getchar()) != '\n';) {
    if (c == EOF) Fail("standard input ended");
  }
}

inline int RunScenario(int argc, char** argv, const std::map<std::string, void (*)(Scene&)>& all) {
  const Arguments args(argc, argv);
  const auto chosen = all.find(args.Text("scenario", ""));
  if (chosen == all.end()) Fail("there is no such scenario");
  Scene scene{args};
  chosen->second(scene);
  puts("done");
  return 0;
}
