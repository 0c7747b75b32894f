// An addon that records its own work through halprof.h.
#include <halprof.h>
#include <node_api.h>

#include <vector>

namespace {

halprof_function_t g_sieve;

napi_value CountPrimes(napi_env env, napi_callback_info) {
  halprof_host_execution_t event = {};
  event.size = sizeof event;
  event.target.function = g_sieve;
  event.start_ns = halprof_now_ns();

  std::vector<bool> composite(1'000'000);
  uint32_t primes = 0;
  for (size_t n = 2; n < composite.size(); ++n) {
    if (composite[n]) continue;
    ++primes;
    for (size_t multiple = n * n; multiple < composite.size(); multiple += n) {
      composite[multiple] = true;
    }
  }
  halprof_host_execution(&event);

  napi_value result = nullptr;
  napi_create_uint32(env, primes, &result);
  return result;
}

}  // namespace

NAPI_MODULE_INIT() {
  const char* name = "sieve";
  halprof_register_executable("primes", &name, 1, &g_sieve);
  napi_value function = nullptr;
  napi_create_function(env, nullptr, 0, CountPrimes, nullptr, &function);
  napi_set_named_property(env, exports, "countPrimes", function);
  return exports;
}
