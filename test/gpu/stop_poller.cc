// Preloaded, this stops halprof's polling thread for good the first time that it sleeps.
#include <dlfcn.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

extern "C" int nanosleep(const timespec* time, timespec* left) {
  char name[17] = {};
  prctl(PR_GET_NAME, name);
  if (std::strcmp(name, "halprof-poll") == 0) {
    fputs("the polling thread is stopped\n", stderr);
    for (;;) pause();
  }
  return reinterpret_cast<decltype(&nanosleep)>(dlsym(RTLD_NEXT, "nanosleep"))(time, left);
}
