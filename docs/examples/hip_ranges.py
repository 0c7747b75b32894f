"""The C API through ctypes, for correlation ids. For plain ranges, `import halprof` is simpler.

    export HALPROF_LIBRARY="$(node -p "require('halprof/paths').library")"
    halprof record -o run.halprof -- python3 hip_ranges.py /opt/rocm/lib/libamdhip64.so
"""

import contextlib
import ctypes
import os
import sys

halprof = ctypes.CDLL(os.environ["HALPROF_LIBRARY"])
halprof.halprof_range_push.argtypes = [ctypes.c_char_p, ctypes.c_uint64]
halprof.halprof_range_push.restype = ctypes.c_uint64
halprof.halprof_range_pop.restype = None


@contextlib.contextmanager
def profile_range(name, correlation_id=0):
    """Dispatches that this thread submits inside carry the range and its correlation id."""
    halprof.halprof_range_push(name.encode(), correlation_id)
    try:
        yield
    finally:
        halprof.halprof_range_pop()


def check(error):
    if error:
        raise RuntimeError(f"HIP failed with {error}")


hip = ctypes.CDLL(sys.argv[1])
DEVICE_TO_DEVICE = 3
size = ctypes.c_size_t(1 << 16)
state, cache = ctypes.c_void_p(), ctypes.c_void_p()
check(hip.hipMalloc(ctypes.byref(state), size))
check(hip.hipMalloc(ctypes.byref(cache), size))

for request in (101, 102):
    with profile_range("request", request):
        check(hip.hipMemsetAsync(state, 0, size, None))  # HIP launches kernels for these two.
        with profile_range("save"):
            check(hip.hipMemcpyAsync(cache, state, size, DEVICE_TO_DEVICE, None))
check(hip.hipMemsetAsync(cache, 0, size, None))  # In no range.
check(hip.hipDeviceSynchronize())
