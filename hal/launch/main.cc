#include <cstdio>
#include <string_view>

#include "launch/modes.h"

int main(int argc, char** argv) {
  using namespace halprof::launch;
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (mode == "note" && argc == 3) return Note(argv[2]);
  if (mode == "witness" && argc == 2) return Witness();
  if (mode == "probe" && argc == 3) return Probe(argv[2]);
  fputs("This program is a part of the halprof command, which runs it as needed.\n", stderr);
  return 2;
}
