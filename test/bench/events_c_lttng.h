// One LTTng-UST tracepoint with a 104-byte payload as a single blob, which is its cheapest form.
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "events_c_lttng.h"

#if !defined(EVENTS_C_LTTNG_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define EVENTS_C_LTTNG_H

#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(bench, event, LTTNG_UST_TP_ARGS(const uint8_t*, payload),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_array(uint8_t, record, payload,
                                                                     104)))

#endif

#include <lttng/tracepoint-event.h>
