// Stands in for libroctx64, which test/gpu/roctx.test.js runs. It prints each call, and
// returns numbers that could come from nowhere else.
#include <cstdint>
#include <cstdio>

extern "C" {
void roctxMarkA(const char* name) { printf("mark %s\n", name); }
int roctxRangePushA(const char* name) { return 100 + printf("push %s\n", name); }
int roctxRangePop() { return 200 + printf("pop\n"); }
uint64_t roctxRangeStartA(const char* name) { return 300 + printf("start %s\n", name); }
void roctxRangeStop(uint64_t id) { printf("stop %d\n", static_cast<int>(id)); }
}
