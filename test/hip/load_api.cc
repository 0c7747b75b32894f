// Loads HIP in the locale that the environment names, with glibc's messages taken from the
// catalogues under argv[1]. Prints what dlerror says of an absent library, then LoadApi's message.
#include <dlfcn.h>
#include <libintl.h>

#include <clocale>
#include <cstdio>

#include "hip/api.h"

int main(int argc, char** argv) {
  if (argc != 2 || !setlocale(LC_MESSAGES, "")) return 2;
  bindtextdomain("libc", argv[1]);
  const halprof::hip::Api* api;
  const halprof::Status status = LoadApi(halprof::hip::Runtime::kHip, &api);
  dlopen("libabsent.so", RTLD_LAZY);
  printf("%s\n%s\n", dlerror(), status.message.c_str());
}
