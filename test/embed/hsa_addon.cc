// A Node addon that uses HSA, and knows nothing of halprof. Each dispatch's grid is its serial
// number, from 1, times 64.
//
//   start(codeObject)   starts HSA, and 4 threads that submit to 2 queues
//   submitted()         how many dispatches have been submitted
//   stop()              waits for them all, and shuts HSA down
#include <node_api.h>

#include <atomic>
#include <thread>

#include "hsa_program.h"

namespace {

std::atomic<bool> g_stopping;
std::atomic<uint32_t> g_serial, g_submitted;
std::vector<hsa_queue_t*> g_queues;
std::vector<std::thread> g_threads;

void Produce(hsa_queue_t* queue, Kernel kernel, void* kernargs) {
  const hsa_signal_t done = NewSignal();
  while (!g_stopping) {
    for (int i = 0; i < 4; ++i) {
      Submit(queue, Dispatch(kernel, kernargs, i == 3 ? done : hsa_signal_t{}, 64 * ++g_serial));
      ++g_submitted;
    }
    Wait(done);
    hsa_signal_store_relaxed(done, 1);
    usleep(500);  // Leaves a small machine time for the recorder.
  }
  CHECK(hsa_signal_destroy(done));
}

napi_value Start(napi_env env, napi_callback_info info) {
  size_t count = 1;
  napi_value argument;
  char code_object[4096] = {};
  napi_get_cb_info(env, info, &count, &argument, nullptr, nullptr);
  napi_get_value_string_utf8(env, argument, code_object, sizeof code_object, nullptr);
  const Gpu gpu = StartHsa(code_object).at(0);
  g_stopping = false;
  g_queues = {gpu.NewQueue(), gpu.NewQueue()};
  for (size_t i = 0; i < 4; ++i) {
    g_threads.emplace_back(Produce, g_queues[i % 2], gpu.Find("timed_wait"), Kernargs({2000}));
  }
  return nullptr;
}

napi_value Submitted(napi_env env, napi_callback_info) {
  napi_value result = nullptr;
  napi_create_uint32(env, g_submitted, &result);
  return result;
}

napi_value Stop(napi_env, napi_callback_info) {
  g_stopping = true;
  for (std::thread& thread : g_threads) thread.join();
  g_threads.clear();
  for (hsa_queue_t* queue : g_queues) CHECK(hsa_queue_destroy(queue));
  CHECK(hsa_shut_down());
  return nullptr;
}

}  // namespace

NAPI_MODULE_INIT() {
  const auto add = [&](const char* name, napi_callback body) {
    napi_value function = nullptr;
    napi_create_function(env, name, NAPI_AUTO_LENGTH, body, nullptr, &function);
    napi_set_named_property(env, exports, name, function);
  };
  add("start", Start);
  add("submitted", Submitted);
  add("stop", Stop);
  return exports;
}
