/* Calls all of halprof.h from C99, giving every field a value of its own. */
#include <halprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) \
  if (!(condition)) exit((fprintf(stderr, "line %d: %s\n", __LINE__, halprof_last_error()), 1))

/* As a later release's header might declare them. */
typedef struct {
  halprof_command_t command;
  uint64_t added;
} later_command_t;

typedef struct {
  halprof_queue_event_t event;
  uint64_t added;
} later_queue_event_t;

int main(void) {
  EXPECT(halprof_api_version() == HALPROF_API_VERSION && !halprof_intercepting());

  halprof_device_t device;
  const halprof_device_info_t info = {
      .size = sizeof info, .name = "toy", .uuid = {7}, .tick_frequency_hz = 1000000000};
  EXPECT(halprof_register_device(&info, &device) == HALPROF_OK);
  const char* names[] = {"first", "_Z6secondv"};
  halprof_function_t functions[2];
  EXPECT(halprof_register_executable("model", names, 2, functions) == HALPROF_OK);
  const later_command_t commands[] = {
      {{.size = sizeof *commands, .type = 4, .source_offset = 1, .target_offset = 2, .length = 3},
       9},
      {{.size = sizeof *commands, .type = 2, .function = functions[1], .workgroup_size = {4, 5, 6}},
       9}};
  uint64_t buffer;
  EXPECT(halprof_register_command_buffer(device, &commands->command, 2, &buffer) == HALPROF_OK);

  const int64_t now = halprof_now_ns();
  EXPECT(halprof_clock_sample(device, UINT64_MAX - 1000, now, now + 1));
  const uint64_t outer = halprof_range_push("outer", UINT64_MAX);
  EXPECT(outer && halprof_mark("instant"));

  const later_queue_event_t queued = {
      {sizeof queued, HALPROF_COPY, device, 5, 11, buffer, 12, 13, 14, 15, 2, 1, 16, 17, 18, 19},
      9};
  const uint64_t queued_id = halprof_queue_event(&queued.event);
  const halprof_device_queue_event_t span = {
      sizeof span, HALPROF_FILL, device, 5,  UINT64_MAX - 900, UINT64_MAX - 800, 21, buffer, 22, 23,
      2,           24,           25,     26, HALPROF_PEER};
  EXPECT(queued_id && halprof_device_queue_event(&span));
  const halprof_memory_event_t memory = {sizeof memory,
                                         HALPROF_POOL_RESERVE,
                                         device,
                                         5,
                                         31,
                                         32,
                                         33,
                                         34,
                                         35,
                                         36,
                                         37,
                                         38,
                                         39,
                                         40,
                                         41,
                                         42,
                                         43,
                                         44,
                                         45,
                                         46,
                                         47,
                                         2,
                                         1,
                                         0};
  EXPECT(halprof_memory_event(&memory) && halprof_new_allocation_id());

  const halprof_target_t target = {functions[1], device, 5, buffer, 1, 0};
  EXPECT(halprof_should_profile_dispatch(&target));
  const halprof_dispatch_t dispatch = {sizeof dispatch,
                                       2,
                                       target,
                                       UINT64_MAX - 700,
                                       UINT64_MAX - 600,
                                       51,
                                       52,
                                       0,
                                       0,
                                       {1, 2, 3},
                                       {4, 5, 6},
                                       53,
                                       54,
                                       {7, 8, 9},
                                       55,
                                       56,
                                       57,
                                       58,
                                       59,
                                       HALPROF_DEVICE_TO_HOST};
  const uint64_t dispatch_id = halprof_dispatch(&dispatch);
  halprof_range_pop();
  halprof_range_pop(); /* One too many does nothing. */

  const uint64_t loose = halprof_range_begin("loose", 60);
  const halprof_host_execution_t host = {
      sizeof host, HALPROF_HOST_CALL, target,    now, now + 61, 62, loose, 63, 64, 65, 66,
      67,          {1, 2, 3},         {4, 5, 6}, 2,   9,        68, 0};
  EXPECT(dispatch_id && halprof_host_execution(&host));
  halprof_range_end(loose);
  const halprof_relationship_t edge = {sizeof edge, 1, device, 5, 2, 3, 71, 72, 73, 74};
  EXPECT(halprof_relationship(&edge));

  /* Mistakes. Only the last loses an event. */
  EXPECT(halprof_connect(NULL) == HALPROF_INVALID_ARGUMENT);
  EXPECT(halprof_register_device(NULL, &device) == HALPROF_INVALID_ARGUMENT);
  EXPECT(halprof_register_executable("x", NULL, 1, functions) == HALPROF_INVALID_ARGUMENT);
  EXPECT(halprof_register_command_buffer(77, NULL, 0, &buffer) == HALPROF_INVALID_ARGUMENT);
  EXPECT(strstr(halprof_last_error(), "device 77"));
  const halprof_queue_event_t unsized = {.type = HALPROF_COPY};
  EXPECT(halprof_queue_event(&unsized) == 0 && strstr(halprof_last_error(), "`size`"));
  return 0;
}
