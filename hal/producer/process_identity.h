#pragma once

#include <cstdint>
#include <string>

namespace halprof {

// The rank that a job launcher gave this process, or kAbsent. Call it on one of the program's
// threads: getenv races with setenv.
uint32_t RankFromEnvironment();

// The log entry that describes this process as it is now. Its title can change.
std::string DescribeProcess(uint32_t rank);

// Which of these are mapped into the process: AMD's ROCTx, and our library that stands before it.
struct RoctxLibraries {
  bool real = false;
  bool preload = false;
};
RoctxLibraries FindRoctxLibraries();

}  // namespace halprof
