/* halprof's C API: records a native runtime's work into a halprof session.
 *
 * A session always lives in a Node process: `halprof record`, or a program that uses the SDK. This
 * library reaches it through the socket named by HALPROF_ENDPOINT or halprof_connect, and keeps
 * trying while there is none.
 *
 * Every function may be called from any thread, and none from a signal handler. Recording never
 * waits for the recorder, except that a process's first use waits up to a second to learn whether
 * a session is active. Strings and structs are copied before a call returns.
 *
 * Set each struct's `size` to its sizeof and leave unused fields zero. Later versions only append
 * fields, and take them as zero from an older program. The structs with no `size` never change.
 * Times are CLOCK_MONOTONIC in ns. Enums and flags have the numbers of IREE's HAL profiling. */
#ifndef HALPROF_H_
#define HALPROF_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HALPROF_API __attribute__((visibility("default")))

/* Rises when something is added. A program runs with any library of its version or later. */
#define HALPROF_API_VERSION 2
HALPROF_API uint32_t halprof_api_version(void);

/* ---- Connection and session */

/* 0 for success, or an IREE status number such as these. */
typedef int halprof_status_t;
enum {
  HALPROF_OK = 0,
  HALPROF_INVALID_ARGUMENT = 3,
  HALPROF_DEADLINE_EXCEEDED = 4,
  HALPROF_PERMISSION_DENIED = 7,
  HALPROF_FAILED_PRECONDITION = 9,
  HALPROF_UNAVAILABLE = 14,
  HALPROF_INCOMPATIBLE = 18
};

/* What the calling thread's latest failure was. Valid until its next call. */
HALPROF_API const char* halprof_last_error(void);

/* Records to the recorder at `path`, which should be absolute, from now on. HALPROF_UNAVAILABLE
 * means that none is there yet: the library goes on trying, as it does after a recorder has gone.
 */
HALPROF_API halprof_status_t halprof_connect(const char* path);

/* Ask the recorder to begin, flush or end its session, and wait for it to be done. */
HALPROF_API halprof_status_t halprof_begin(uint32_t timeout_ms);
HALPROF_API halprof_status_t halprof_flush(uint32_t timeout_ms);
HALPROF_API halprof_status_t halprof_end(uint32_t timeout_ms);

/* Asks a flight recorder to write what it holds, up to this call, and waits for the file. Any other
 * recorder answers HALPROF_FAILED_PRECONDITION. Since version 2. */
HALPROF_API halprof_status_t halprof_dump(uint32_t timeout_ms);

/* Not 0 if ROCr has loaded this library, so that HSA dispatches are recorded without any call. */
HALPROF_API int halprof_intercepting(void);

typedef enum halprof_family_t {
  HALPROF_RANGES = 16, /* On in every session, as are relationships and clock samples. */
  HALPROF_QUEUE_EVENTS = 17,
  HALPROF_MEMORY_EVENTS = 18,
  HALPROF_HOST_EXECUTION = 19,
  HALPROF_DISPATCH_EVENTS = 21,
  HALPROF_DEVICE_QUEUE_EVENTS = 22,
  HALPROF_API_CALLS = 38 /* Since version 2. */
} halprof_family_t;

HALPROF_API extern const uint32_t* const halprof_gate;

/* One branch: test it before filling in an event. It is also true until the library's first use. */
static inline int halprof_enabled(halprof_family_t family) {
  return __builtin_expect(__atomic_load_n(&halprof_gate[family], __ATOMIC_RELAXED) != 0, 0) != 0;
}

HALPROF_API int64_t halprof_now_ns(void);

/* ---- Metadata. It lasts as long as the process, and every session gets all of it. */

/* This process's name for a device; 0 is none. The session maps it to a device number. */
typedef uint32_t halprof_device_t;

typedef struct halprof_device_info_t {
  uint32_t size;
  uint32_t reserved;
  const char* name;
  /* A device with the UUID or PCI address of one that the session knows is that device. */
  const char* pci_address; /* Such as "0000:c3:00.0", or NULL. */
  uint8_t uuid[16];
  uint64_t tick_frequency_hz;
} halprof_device_info_t;

HALPROF_API halprof_status_t halprof_register_device(const halprof_device_info_t* info,
                                                     halprof_device_t* device);

/* All zero is no function. */
typedef struct halprof_function_t {
  uint64_t executable_id;
  uint32_t ordinal;
  uint32_t internal;
} halprof_function_t;

/* Fills `functions[0..count)`. Names may be mangled. */
HALPROF_API halprof_status_t halprof_register_executable(const char* name,
                                                         const char* const* function_names,
                                                         uint32_t count,
                                                         halprof_function_t* functions);

typedef struct halprof_command_t {
  uint32_t size;
  uint32_t type; /* 1 barrier, 2 dispatch, 3 fill, 4 copy, 5 update. */
  halprof_function_t function;
  uint64_t source_offset;
  uint64_t target_offset;
  uint64_t length;
  uint32_t workgroup_count[3];
  uint32_t workgroup_size[3];
  uint32_t binding_count;
  uint32_t flags;
} halprof_command_t;

/* Gives the id for events' `command_buffer`. Their `command_index` is an index into `commands`. */
HALPROF_API halprof_status_t halprof_register_command_buffer(halprof_device_t device,
                                                             const halprof_command_t* commands,
                                                             uint32_t count, uint64_t* id);

/* ---- Events. Each returns the event's id, or 0 if it was not recorded: no session wants it, the
 * filter rejects it, or it was dropped, which the capture counts. */

typedef enum halprof_operation_t {
  HALPROF_BARRIER = 1,
  HALPROF_DISPATCH,
  HALPROF_EXECUTE,
  HALPROF_COPY,
  HALPROF_FILL,
  HALPROF_UPDATE,
  HALPROF_READ,
  HALPROF_WRITE,
  HALPROF_ALLOCA,
  HALPROF_DEALLOCA,
  HALPROF_HOST_CALL
} halprof_operation_t;

/* Since version 2. */
typedef enum halprof_direction_t {
  HALPROF_HOST_TO_DEVICE = 1,
  HALPROF_DEVICE_TO_HOST,
  HALPROF_DEVICE_TO_DEVICE,
  HALPROF_PEER /* From one GPU to another. */
} halprof_direction_t;

/* A submission to a queue. */
typedef struct halprof_queue_event_t {
  uint32_t size;
  uint32_t type; /* A halprof_operation_t. */
  halprof_device_t device;
  uint32_t queue;
  uint64_t submission_id;
  uint64_t command_buffer;
  uint64_t allocation_id;
  uint64_t payload_length;
  int64_t host_time_ns; /* 0 for now. */
  int64_t ready_host_time_ns;
  uint32_t flags;
  uint32_t dependency_strategy;
  uint32_t wait_count;
  uint32_t signal_count;
  uint32_t barrier_count;
  uint32_t operation_count;
} halprof_queue_event_t;

HALPROF_API uint64_t halprof_queue_event(const halprof_queue_event_t* event);

/* A submission's span on the device. */
typedef struct halprof_device_queue_event_t {
  uint32_t size;
  uint32_t type; /* A halprof_operation_t. */
  halprof_device_t device;
  uint32_t queue;
  uint64_t start_tick;
  uint64_t end_tick;
  uint64_t submission_id;
  uint64_t command_buffer;
  uint64_t allocation_id;
  uint64_t payload_length;
  uint32_t flags;
  uint32_t operation_count;
  /* Since version 2. */
  uint64_t call_id;    /* From halprof_call_begin. */
  uint32_t stream_key; /* As in a halprof_call_t. */
  uint32_t direction;  /* Of a copy: a halprof_direction_t. */
} halprof_device_queue_event_t;

HALPROF_API uint64_t halprof_device_queue_event(const halprof_device_queue_event_t* event);

typedef enum halprof_memory_event_type_t {
  HALPROF_SLAB_ACQUIRE = 1,
  HALPROF_SLAB_RELEASE,
  HALPROF_POOL_RESERVE,
  HALPROF_POOL_MATERIALIZE,
  HALPROF_POOL_RELEASE,
  HALPROF_POOL_WAIT,
  HALPROF_QUEUE_ALLOCA,
  HALPROF_QUEUE_DEALLOCA,
  HALPROF_BUFFER_ALLOCATE,
  HALPROF_BUFFER_FREE,
  HALPROF_BUFFER_IMPORT,
  HALPROF_BUFFER_UNIMPORT
} halprof_memory_event_type_t;

typedef struct halprof_memory_event_t {
  uint32_t size;
  uint32_t type; /* A halprof_memory_event_type_t. */
  halprof_device_t device;
  uint32_t queue;
  uint64_t allocation_id;
  uint64_t length;
  uint64_t offset;
  uint64_t alignment;
  uint64_t pool_id;
  uint64_t backing_id;
  uint64_t submission_id;
  uint64_t memory_type;
  uint64_t buffer_usage;
  int64_t host_time_ns; /* 0 for now. */
  uint64_t pool_bytes_reserved;
  uint64_t pool_bytes_free;
  uint64_t pool_bytes_committed;
  uint64_t pool_budget_limit;
  uint32_t pool_reservation_count;
  uint32_t pool_slab_count;
  uint32_t frontier_entry_count;
  uint32_t flags;
  uint32_t has_result;
  uint32_t result; /* A pool's own result code. */
} halprof_memory_event_t;

HALPROF_API uint64_t halprof_memory_event(const halprof_memory_event_t* event);

/* An allocation id that remembers its session: later sessions ignore memory events that carry it.
 * 0 while memory events are off. */
HALPROF_API uint64_t halprof_new_allocation_id(void);

/* What the capture filter selects by. */
typedef struct halprof_target_t {
  halprof_function_t function;
  halprof_device_t device;
  uint32_t queue;
  uint64_t command_buffer;
  uint32_t command_index; /* Counts only with a command buffer. */
  uint32_t reserved;
} halprof_target_t;

/* 0 if timing this dispatch or host execution would be wasted. Otherwise the session may still
 * filter it out. */
HALPROF_API int halprof_should_profile_dispatch(const halprof_target_t* target);

/* A finished dispatch, with ticks that the runtime read itself. */
typedef struct halprof_dispatch_t {
  uint32_t size;
  uint32_t flags;
  halprof_target_t target;
  uint64_t start_tick;
  uint64_t end_tick;
  uint64_t submission_id;
  int64_t submit_time_ns;
  /* Both 0 for the calling thread's innermost range. */
  uint64_t range_id;
  uint64_t correlation_id;
  uint32_t workgroup_count[3];
  uint32_t workgroup_size[3];
  uint32_t group_segment_bytes;
  uint32_t private_segment_bytes;
  uint32_t grid_size[3]; /* In work-items. */
  uint32_t position;     /* Its place among the dispatches of its submission. */
  /* Since version 2. */
  uint64_t call_id;    /* From halprof_call_begin. */
  uint32_t stream_key; /* As in a halprof_call_t. */
  uint32_t graph;      /* The graph that it is a node of, numbered from 1. */
  uint32_t graph_node; /* Which of that graph's kernels it is, from 0, in every replay. */
  uint32_t direction;  /* If it is a kernel that makes its call's copy: a halprof_direction_t. */
} halprof_dispatch_t;

HALPROF_API uint64_t halprof_dispatch(const halprof_dispatch_t* event);

/* A function that ran on the host. */
typedef struct halprof_host_execution_t {
  uint32_t size;
  uint32_t type; /* A halprof_operation_t; 0 for HALPROF_DISPATCH. */
  halprof_target_t target;
  int64_t start_ns;
  int64_t end_ns; /* 0 for now. */
  uint64_t submission_id;
  /* Both 0 for the calling thread's innermost range. */
  uint64_t range_id;
  uint64_t correlation_id;
  uint64_t allocation_id;
  uint64_t payload_length;
  uint64_t tile_count;
  int64_t tile_duration_sum_ns;
  uint32_t workgroup_count[3];
  uint32_t workgroup_size[3];
  uint32_t flags;
  uint32_t status_code;
  uint32_t operation_count;
  uint32_t reserved;
} halprof_host_execution_t;

HALPROF_API uint64_t halprof_host_execution(const halprof_host_execution_t* event);

/* An edge between two events, with IREE's relationship and endpoint types. */
typedef struct halprof_relationship_t {
  uint32_t size;
  uint32_t type;
  halprof_device_t device;
  uint32_t queue;
  uint32_t source_type;
  uint32_t target_type;
  uint64_t source_id;
  uint64_t source_secondary_id;
  uint64_t target_id;
  uint64_t target_secondary_id;
} halprof_relationship_t;

HALPROF_API uint64_t halprof_relationship(const halprof_relationship_t* relationship);

/* A registered device's tick, read between two host times. It places that device's ticks on the
 * host clock: give one before and one after the work, and a few a second between. */
HALPROF_API uint64_t halprof_clock_sample(halprof_device_t device, uint64_t tick, int64_t begin_ns,
                                          int64_t end_ns);

/* ---- Calls, since version 2. They say what a thread was doing while its GPU was idle. HIP's calls
 * are recorded without these; a runtime uses them for the entry points of its own. */

typedef enum halprof_call_kind_t {
  HALPROF_CALL_OTHER,
  HALPROF_CALL_LAUNCH,
  HALPROF_CALL_WAIT,
  HALPROF_CALL_COPY,
  HALPROF_CALL_ALLOCATE,
  HALPROF_CALL_FREE,
  HALPROF_CALL_LOAD
} halprof_call_kind_t;

typedef enum halprof_call_flag_t {
  HALPROF_CALL_WAITS = 1, /* It is no HALPROF_CALL_WAIT, but waits for the device all the same. */
  HALPROF_CALL_LOADED_CODE = 2,
  /* These two count the call as a copy, for one that has no halprof_device_queue_event_t. */
  HALPROF_CALL_COPIED_BY_KERNEL = 4,
  HALPROF_CALL_COPIED_BY_HOST = 8
} halprof_call_flag_t;

typedef struct halprof_call_t {
  uint32_t size;
  uint32_t kind; /* A halprof_call_kind_t. */
  /* It is cut at 256 bytes. Past 4,096 names, new ones are recorded as "(other calls)". */
  const char* name;
  uint64_t bytes; /* What it copies, fills or allocates. */
  halprof_device_t device;
  uint32_t stream_key; /* 1 more than the number of the runtime's stream; 0 if there is none. */
  uint32_t direction;  /* Of a copy: a halprof_direction_t. */
  uint32_t flags;      /* Of halprof_call_flag_t. */
} halprof_call_t;

/* Returns the call's id, or 0 if it is not being recorded. What the thread submits through HSA
 * before the end is linked to it. Each begin needs an end on the same thread, whatever it returned.
 * Of calls that nest, HIP's among them, only the outermost is recorded, and all return its id. */
HALPROF_API uint64_t halprof_call_begin(const halprof_call_t* call);
/* `result` is the runtime's own code, where 0 is success. A call that waits, allocates, frees or
 * loads takes its stack here, which costs a few microseconds. */
HALPROF_API void halprof_call_end(int32_t result);

/* ---- Ranges. Names are cut at 64 KiB. A `correlation_id` is the caller's own, such as a request
 * or operator id; 0 inherits the enclosing range's. */

/* Nested on the calling thread. Dispatches made before the pop, through this API or through HSA,
 * carry the range and its correlation id. Push and pop work with no session, too. */
HALPROF_API uint64_t halprof_range_push(const char* name, uint64_t correlation_id);
HALPROF_API void halprof_range_pop(void);

/* Not nested: it may overlap others and end on another thread. */
HALPROF_API uint64_t halprof_range_begin(const char* name, uint64_t correlation_id);
HALPROF_API void halprof_range_end(uint64_t range_id);

/* As halprof_range_push and halprof_range_begin, for one turn of the program's main loop, such as a
 * token. End them with halprof_range_pop and halprof_range_end. Since version 2. */
HALPROF_API uint64_t halprof_step_push(const char* name, uint64_t correlation_id);
HALPROF_API uint64_t halprof_step_begin(const char* name, uint64_t correlation_id);

HALPROF_API uint64_t halprof_mark(const char* name);

/* ---- The launch timer. It times a sample of a runtime's launches with stream events, for when
 * queues cannot be intercepted, and works only while a session records dispatch events:
 *
 *   halprof_launch_begin(timer, &launch);
 *   hipError_t error = hipModuleLaunchKernel(...);
 *   halprof_launch_end(timer, error == hipSuccess);
 *
 * Both calls come from the launching thread, with the stream's device current, and do not nest.
 * They call HIP, so take the launch's error before the end. A NULL timer is one that is off. A
 * forked child may use its parent's timers, whose counts start again at 0 there. */

typedef struct halprof_launch_timer halprof_launch_timer_t;

typedef enum halprof_timer_mode_t {
  HALPROF_TIMER_DEFERRED, /* Samples some launches, and never waits. */
  HALPROF_TIMER_SERIAL,   /* Samples every launch and waits for it, which the summary says. */
  HALPROF_TIMER_OFF
} halprof_timer_mode_t;

typedef enum halprof_runtime_t {
  HALPROF_RUNTIME_HIP,
  HALPROF_RUNTIME_CUDA /* Experimental. */
} halprof_runtime_t;

typedef struct halprof_launch_timer_options_t {
  uint32_t size;
  uint32_t mode;         /* A halprof_timer_mode_t. */
  uint32_t runtime;      /* A halprof_runtime_t. */
  uint32_t sample_every; /* The mean gap between deferred samples; 0 for 17. */
  uint32_t pool_size;    /* Event pairs for each thread and device; 0 for 64. */
  /* An event on the legacy default stream makes every blocking stream wait. */
  uint32_t allow_default_stream;
} halprof_launch_timer_options_t;

/* Uses the runtime that the process has, or else loads it by the usual library search. */
HALPROF_API halprof_status_t halprof_launch_timer_create(
    const halprof_launch_timer_options_t* options, halprof_launch_timer_t** timer);

/* Collects, then frees the events. No other thread may be using the timer. It is not needed at
 * exit, but must come before a device is reset. */
HALPROF_API void halprof_launch_timer_destroy(halprof_launch_timer_t* timer);

typedef struct halprof_launch_t {
  uint32_t size;
  uint32_t shared_bytes; /* Dynamic LDS. */
  uint32_t grid[3];      /* In blocks. */
  uint32_t block[3];
  const char* name; /* May be mangled. */
  /* The caller's own labels, such as "rocblas" and "decode", or NULL. They are cut at 256 bytes. */
  const char* backend;
  const char* phase;
  void* function; /* A hipFunction_t, for its registers and occupancy, or NULL. */
  void* stream;   /* A hipStream_t. */
} halprof_launch_t;

/* Not 0 if this launch is being sampled. The module may be unloaded once the launch has run. */
HALPROF_API int halprof_launch_begin(halprof_launch_timer_t* timer, const halprof_launch_t* launch);
HALPROF_API void halprof_launch_end(halprof_launch_timer_t* timer, int launched);

/* Every launch that was made during a session is in one of these, `invalid` aside. */
typedef struct halprof_launch_counts_t {
  uint32_t size;
  uint32_t reserved;
  uint64_t sampled;
  uint64_t invalid; /* Of `sampled`: the time was not positive, not finite, or too long. */
  uint64_t pending;
  uint64_t unsampled; /* It fell in a gap between samples. */
  uint64_t default_stream;
  uint64_t capturing; /* Its stream was under graph capture. */
  uint64_t pool_full;
  uint64_t failed;     /* The runtime refused an event, or the sampled launch. */
  uint64_t unfinished; /* It was still running when its session ended. */
  uint64_t filtered;
} halprof_launch_counts_t;

/* Hands over every thread's completed samples, and waits for none. Call it after synchronising. It
 * also happens before a later sample, when the session flushes or ends, and at exit. `counts`,
 * which may be NULL, gets the timer's counts so far. */
HALPROF_API halprof_status_t halprof_launch_timer_collect(halprof_launch_timer_t* timer,
                                                          halprof_launch_counts_t* counts);

#ifdef __cplusplus
}
#endif

#endif /* HALPROF_H_ */
