// With no arguments, lists the tests. `NAME SOCKET [ARGUMENT]...` runs one.
#include "harness.h"

int main(int argc, char** argv) {
  using namespace halprof::test;
  if (argc < 3) {
    for (const auto& [name, test] : Tests()) puts(name.c_str());
    return 0;
  }
  g_socket = argv[2];
  g_arguments = argv + 3;
  Tests().at(argv[1])();
}
