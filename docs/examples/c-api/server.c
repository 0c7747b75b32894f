/* A server that is started on its own, and finds a recorder whenever there is one. Each line of its
 * input is a request to serve, or `begin`, `flush`, `dump` or `end`, which it asks of the recorder.
 *
 *   build/server /tmp/model.sock
 *   halprof record --listen /tmp/model.sock      or      node ../listen.js /tmp/model.sock .
 */
#include <halprof.h>
#include <stdio.h>
#include <string.h>

enum { kTimeoutMs = 10000 };

static const char* Outcome(halprof_status_t status) {
  return status == HALPROF_OK ? "ok" : halprof_last_error();
}

static const char* Serve(halprof_function_t function, const char* request) {
  halprof_host_execution_t event = {.size = sizeof event, .target.function = function};
  halprof_range_push(request, 0);
  event.start_ns = halprof_now_ns();
  for (volatile int work = 0; work < 100000; ++work) continue;
  const uint64_t id = halprof_host_execution(&event);
  halprof_range_pop();
  return id ? "recorded" : "not recorded";
}

int main(int argc, char** argv) {
  const char* name = "decode";
  halprof_function_t decode;
  /* Once is enough: every later recorder and session is told. */
  halprof_register_executable("server", &name, 1, &decode);

  setvbuf(stdout, NULL, _IOLBF, 0);
  /* If no recorder is there yet, the library keeps trying in the background. */
  printf("connect: %s\n", Outcome(halprof_connect(argc > 1 ? argv[1] : NULL)));

  for (char line[256]; fgets(line, sizeof line, stdin);) {
    line[strcspn(line, "\n")] = 0;
    const char* answer = !strcmp(line, "begin")   ? Outcome(halprof_begin(kTimeoutMs))
                         : !strcmp(line, "flush") ? Outcome(halprof_flush(kTimeoutMs))
                         : !strcmp(line, "dump")  ? Outcome(halprof_dump(kTimeoutMs))
                         : !strcmp(line, "end")   ? Outcome(halprof_end(kTimeoutMs))
                                                  : Serve(decode, line);
    printf("%s: %s\n", line, answer);
  }
  return 0;
}
