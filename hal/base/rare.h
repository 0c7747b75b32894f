// Marks for conditions that seldom hold, or mostly do, so that the compiler moves the other code
// out of the way. HIP's own part of a launch nearly fills the instruction cache, so each line of
// ours costs it another (test/bench/hip.js). A call of a function that is declared `cold` needs no
// mark.
//
// They are macros because GCC loses the hint for the parts of `a || b` in a function's argument.
#pragma once

#define RARE(condition) __builtin_expect(!!(condition), false)
#define USUAL(condition) __builtin_expect(!!(condition), true)
