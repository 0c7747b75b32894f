/* Calls every function of 0.1.0's halprof.h, under `halprof record`. It gives each field a value of
 * its own and a fixed one, so that a field which moves in a struct changes the capture. */
#include <halprof.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) \
  if (!(condition)) exit((fprintf(stderr, "line %d: %s\n", __LINE__, halprof_last_error()), 1))

static void submit(halprof_target_t target, int64_t now) {
  const halprof_queue_event_t queued = {.size = sizeof queued,
                                        .type = HALPROF_EXECUTE,
                                        .device = target.device,
                                        .queue = 1,
                                        .submission_id = 11,
                                        .command_buffer = target.command_buffer,
                                        .allocation_id = 12,
                                        .payload_length = 13,
                                        .host_time_ns = now,
                                        .ready_host_time_ns = now + 14,
                                        .flags = 2,
                                        .dependency_strategy = 1,
                                        .wait_count = 15,
                                        .signal_count = 16,
                                        .barrier_count = 17,
                                        .operation_count = 18};
  EXPECT(halprof_enabled(HALPROF_QUEUE_EVENTS) && halprof_queue_event(&queued));

  const halprof_dispatch_t dispatch = {.size = sizeof dispatch,
                                       .flags = 1,
                                       .target = target,
                                       .start_tick = 1100,
                                       .end_tick = 1300,
                                       .submission_id = 11,
                                       .submit_time_ns = now,
                                       .workgroup_count = {2, 3, 4},
                                       .workgroup_size = {5, 6, 7},
                                       .group_segment_bytes = 21,
                                       .private_segment_bytes = 22,
                                       .grid_size = {10, 18, 28},
                                       .position = 23};
  EXPECT(halprof_enabled(HALPROF_DISPATCH_EVENTS) && halprof_should_profile_dispatch(&target));
  const uint64_t id = halprof_dispatch(&dispatch);
  const halprof_relationship_t edge = {.size = sizeof edge,
                                       .type = 1,
                                       .device = target.device,
                                       .queue = 1,
                                       .source_type = 1,
                                       .target_type = 3,
                                       .source_id = 11,
                                       .source_secondary_id = 24,
                                       .target_id = id,
                                       .target_secondary_id = 25};
  EXPECT(id && halprof_relationship(&edge));

  const halprof_device_queue_event_t copy = {.size = sizeof copy,
                                             .type = HALPROF_COPY,
                                             .device = target.device,
                                             .queue = 1,
                                             .start_tick = 1400,
                                             .end_tick = 1450,
                                             .submission_id = 31,
                                             .allocation_id = 32,
                                             .payload_length = 4096,
                                             .flags = 2,
                                             .operation_count = 33};
  EXPECT(halprof_enabled(HALPROF_DEVICE_QUEUE_EVENTS) && halprof_device_queue_event(&copy));
}

static void use_host(halprof_target_t target, int64_t now) {
  const halprof_memory_event_t memory = {.size = sizeof memory,
                                         .type = HALPROF_POOL_RESERVE,
                                         .device = target.device,
                                         .queue = 1,
                                         .allocation_id = 41,
                                         .length = 42,
                                         .offset = 43,
                                         .alignment = 44,
                                         .pool_id = 45,
                                         .backing_id = 46,
                                         .submission_id = 47,
                                         .memory_type = 48,
                                         .buffer_usage = 49,
                                         .host_time_ns = now,
                                         .pool_bytes_reserved = 50,
                                         .pool_bytes_free = 51,
                                         .pool_bytes_committed = 52,
                                         .pool_budget_limit = 53,
                                         .pool_reservation_count = 54,
                                         .pool_slab_count = 55,
                                         .frontier_entry_count = 56,
                                         .flags = 2,
                                         .has_result = 1,
                                         .result = 0};
  EXPECT(halprof_enabled(HALPROF_MEMORY_EVENTS) && halprof_memory_event(&memory));
  EXPECT(halprof_new_allocation_id());

  const uint64_t range = halprof_range_begin("callback", 60);
  const halprof_host_execution_t host = {.size = sizeof host,
                                         .type = HALPROF_DISPATCH,
                                         .target = target,
                                         .start_ns = now,
                                         .end_ns = now + 61,
                                         .submission_id = 62,
                                         .range_id = range,
                                         .correlation_id = 63,
                                         .allocation_id = 64,
                                         .payload_length = 65,
                                         .tile_count = 66,
                                         .tile_duration_sum_ns = 67,
                                         .workgroup_count = {8, 9, 10},
                                         .workgroup_size = {11, 12, 13},
                                         .flags = 2,
                                         .status_code = 9,
                                         .operation_count = 68};
  EXPECT(halprof_enabled(HALPROF_HOST_EXECUTION) && halprof_host_execution(&host));
  halprof_range_end(range);
}

/* A timer that is off needs no GPU. */
static void use_timer(void) {
  const halprof_launch_timer_options_t options = {
      .size = sizeof options, .mode = HALPROF_TIMER_OFF, .runtime = HALPROF_RUNTIME_HIP};
  halprof_launch_timer_t* timer;
  EXPECT(halprof_launch_timer_create(&options, &timer) == HALPROF_OK);
  const halprof_launch_t launch = {
      .size = sizeof launch, .grid = {1, 1, 1}, .block = {64, 1, 1}, .name = "gemm"};
  EXPECT(!halprof_launch_begin(timer, &launch));
  halprof_launch_end(timer, 1);
  /* A library whose struct has grown must not write past the old one. */
  struct {
    halprof_launch_counts_t counts;
    uint64_t after;
  } out = {{.size = sizeof out.counts, .sampled = 9, .filtered = 9}, 7};
  EXPECT(halprof_launch_timer_collect(timer, &out.counts) == HALPROF_OK);
  EXPECT(out.counts.sampled == 0 && out.counts.filtered == 0 && out.after == 7);
  halprof_launch_timer_destroy(timer);
}

int main(void) {
  EXPECT(halprof_api_version() >= HALPROF_API_VERSION && !halprof_intercepting());
  EXPECT(halprof_connect(NULL) == HALPROF_INVALID_ARGUMENT);
  EXPECT(halprof_begin(60000) == HALPROF_OK);

  halprof_target_t target = {.queue = 1, .command_index = 1};
  const halprof_device_info_t info = {.size = sizeof info,
                                      .name = "toy",
                                      .pci_address = "0000:c3:00.0",
                                      .uuid = {7, 8},
                                      .tick_frequency_hz = 100000000};
  EXPECT(halprof_register_device(&info, &target.device) == HALPROF_OK);
  const char* names[] = {"first", "_Z6secondv"};
  halprof_function_t functions[2];
  EXPECT(halprof_register_executable("model", names, 2, functions) == HALPROF_OK);
  target.function = functions[1];
  const halprof_command_t commands[] = {
      {.size = sizeof *commands, .type = 4, .source_offset = 1, .target_offset = 2, .length = 3},
      {.size = sizeof *commands,
       .type = 2,
       .function = functions[1],
       .workgroup_count = {2, 3, 4},
       .workgroup_size = {5, 6, 7},
       .binding_count = 8,
       .flags = 1}};
  EXPECT(halprof_register_command_buffer(target.device, commands, 2, &target.command_buffer) ==
         HALPROF_OK);

  const int64_t now = halprof_now_ns();
  EXPECT(halprof_clock_sample(target.device, 1000, now - 5, now + 5));
  EXPECT(halprof_enabled(HALPROF_RANGES) && halprof_range_push("request", 77));
  submit(target, now);
  EXPECT(halprof_mark("submitted"));
  halprof_range_pop();
  use_host(target, now);
  use_timer();
  EXPECT(halprof_clock_sample(target.device, 2000, now + 9995, now + 10005));
  EXPECT(halprof_flush(60000) == HALPROF_OK && halprof_end(60000) == HALPROF_OK);
  EXPECT(!halprof_enabled(HALPROF_RANGES) && !halprof_mark("late"));
  return 0;
}
