// Records a program that has loaded the HSA tool. The arguments are its command line, for env(1).
#include <spawn.h>
#include <sys/wait.h>

#include <cinttypes>

#include "harness.h"

namespace halprof::test {
namespace {

// Prints the ticks of each dispatch. `step` runs again and again while the program does.
template <typename Step>
void RecordProgram(Step step) {
  Recorder recorder;
  recorder.Begin();
  setenv("HALPROF_ENDPOINT", g_socket, 1);
  pid_t program;
  EXPECT(posix_spawnp(&program, g_arguments[0], nullptr, nullptr, g_arguments, environ) == 0);
  int status = -1;
  for (; waitpid(program, &status, WNOHANG) == 0; usleep(1000)) step(recorder);
  recorder.End();
  EXPECT(status == 0);
  EXPECT(recorder.taken.dropped == 0);
  for (const DispatchEvent& dispatch : recorder.taken.dispatches) {
    printf("ticks %" PRIu64 " %" PRIu64 "\n", dispatch.start_tick, dispatch.end_tick);
  }
}

TEST(HsaInOneSession) {
  RecordProgram([](Recorder& recorder) { recorder.Flush(); });
}

TEST(HsaAcrossSessions) {
  RecordProgram([](Recorder& recorder) {
    recorder.End();
    recorder.Begin();
  });
}

}  // namespace
}  // namespace halprof::test
