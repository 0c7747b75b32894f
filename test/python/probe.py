"""Lets a scenario say which ranges it is in, for the test to compare with the capture."""

import ctypes
import itertools
import json
import os
from ctypes import byref, c_uint64, c_void_p

import halprof

_numbers = itertools.count(1)
_hip = None
_kernel = c_void_p()


def _check(error):
    if error:
        raise RuntimeError(f"HIP failed with {error}")


def use_hip(library, code_object):
    global _hip
    _hip = ctypes.CDLL(library)  # Its calls release the GIL, as PyTorch's do.
    module = c_void_p()
    _check(_hip.hipModuleLoad(byref(module), code_object.encode()))
    _check(_hip.hipModuleGetFunction(byref(_kernel), module, b"timed_wait"))


def synchronize():
    if _hip:
        _check(_hip.hipDeviceSynchronize())


def here(path):
    """Makes a mark and, with HIP, launches a kernel. One number is the name and the grid size."""
    number = next(_numbers)
    halprof.mark(str(number))
    if _hip:
        duration_ns = c_uint64(1000)
        arguments = (c_void_p * 1)(ctypes.addressof(duration_ns))
        shape = (number, 1, 1, 64, 1, 1)
        _check(_hip.hipModuleLaunchKernel(_kernel, *shape, 0, None, arguments, None))
    os.write(1, json.dumps([os.getpid(), number, path]).encode() + b"\n")
