// What all the test programs share: their command line, and the names of the test kernels.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

// The kernels of kernels.hip that take (uint64_t duration_ns, void* optional_output).
inline constexpr const char* kTimedKernels[] = {
    "timed_wait",
    "_Z10timed_gemmIfLi16EEvmPT_",
    "_Z10timed_gemmIDF16_Li32EEvmPT_",
    "_Z10timed_gemmIDF16bLi64EEvmPT_",
    "_ZN9attention13timed_softmaxEmPf",
};

[[noreturn]] inline void Fail(const std::string& message) {
  fprintf(stderr, "%s\n", message.c_str());
  fflush(nullptr);
  _Exit(1);
}

// A command line of the form `program CODE_OBJECT name=value...`.
class Arguments {
 public:
  Arguments(int argc, char** argv) : argc_(argc), argv_(argv) {
    if (argc < 2) Fail(std::string("usage: ") + argv[0] + " CODE_OBJECT [name=value]...");
  }

  const char* code_object() const { return argv_[1]; }

  std::string Text(const std::string& name, const std::string& fallback) const {
    const std::string prefix = name + '=';
    for (int i = 2; i < argc_; ++i) {
      if (!strncmp(argv_[i], prefix.c_str(), prefix.size())) return argv_[i] + prefix.size();
    }
    return fallback;
  }

  uint64_t Number(const std::string& name, uint64_t fallback) const {
    return std::stoull(Text(name, std::to_string(fallback)));
  }

 private:
  int argc_;
  char** argv_;
};
