// A small CPU runtime that serves two requests at once, and records what it does.
//
//   halprof record -o run.halprof -- build/runtime
#include <halprof.h>

#include <cmath>
#include <cstdio>
#include <thread>
#include <vector>

namespace {

// A range for as long as the object lives.
struct Range {
  explicit Range(const char* name, uint64_t request = 0) { halprof_range_push(name, request); }
  ~Range() { halprof_range_pop(); }
};

const char* const kNames[] = {"square", "tanh"};
float (*const kKernels[])(float) = {[](float x) { return x * x; }, tanhf};
halprof_function_t g_functions[2];

void RunKernel(int kernel, std::vector<float>& values) {
  const bool timed = halprof_enabled(HALPROF_HOST_EXECUTION);  // All it costs with no session.
  const int64_t start_ns = timed ? halprof_now_ns() : 0;
  for (float& value : values) value = kKernels[kernel](value);
  if (!timed) return;
  halprof_host_execution_t event = {};
  event.size = sizeof event;
  event.target.function = g_functions[kernel];
  event.start_ns = start_ns;
  halprof_host_execution(&event);  // It takes this thread's range and request.
}

void NoteMemory(halprof_memory_event_type_t type, uint64_t allocation, size_t bytes) {
  if (!halprof_enabled(HALPROF_MEMORY_EVENTS)) return;
  halprof_memory_event_t event = {};
  event.size = sizeof event;
  event.type = type;
  event.allocation_id = allocation;
  event.length = bytes;
  halprof_memory_event(&event);
}

void Serve(uint64_t request) {
  const Range whole("request", request);
  std::vector<float> values(1 << 16, 0.9f);
  const uint64_t allocation = halprof_new_allocation_id();
  NoteMemory(HALPROF_BUFFER_ALLOCATE, allocation, values.size() * sizeof(float));
  for (int layer = 0; layer < 3; ++layer) {
    const Range part("layer");
    RunKernel(0, values);
    RunKernel(1, values);
  }
  NoteMemory(HALPROF_BUFFER_FREE, allocation, values.size() * sizeof(float));
}

}  // namespace

int main() {
  if (halprof_register_executable("toy model", kNames, 2, g_functions) != HALPROF_OK) {
    fprintf(stderr, "%s\n", halprof_last_error());
  }
  std::thread first(Serve, 101), second(Serve, 102);
  first.join();
  second.join();
  puts("Served 2 requests");
}
