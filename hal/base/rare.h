#pragma once

// Marks a condition that seldom holds, so that the compiler moves its code out of the way. HIP's
// own part of a launch nearly fills the instruction cache, so each line of ours costs it another
// (test/bench/hip.js). A call of a function that is declared `cold` needs no mark. This is a macro
// because GCC loses the hint for the parts of `a || b` in a function's argument.
#define RARE(condition) __builtin_expect(!!(condition), false)
