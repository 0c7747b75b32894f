"""Loads the recorder's libraries. Only a process that has a recorder imports this."""

from __future__ import annotations

import atexit
import ctypes
import logging
import math
import os
import re
from functools import partial
from typing import Any, Callable

import halprof

from ._decorator import decorate
from ._installation import find_installation

_LIBRARY = "libhalprof.so"
_REQUESTS = {"start": "halprof_begin", "stop": "halprof_end", "dump": "halprof_dump"}
_MAX_TIMEOUT_MS = 2**32 - 1


def _library_folder() -> str:
    """Where the library that ROCm loads is. Ranges in any other copy would reach no kernel."""
    # Entries are separated by spaces, and quoted if they hold one.
    for quoted, plain in re.findall(r'"([^"]*)"|(\S+)', os.environ.get("HSA_TOOLS_LIB", ""))[::-1]:
        folder, name = os.path.split(quoted or plain)
        if name == _LIBRARY:
            return str(folder)
    installation = find_installation()
    if installation is None:
        raise OSError(f"HSA_TOOLS_LIB does not name {_LIBRARY}")
    return os.path.join(installation.package, "build", "Release")


def _remake(native: Any) -> tuple[Callable[[str], Any], tuple[str]]:
    """The call that makes a range like this one, as `__reduce__` gives it."""
    name, is_step = native._arguments()
    return halprof.step if is_step else halprof.range, (name,)


def _as_decorator(native: Any, function: Any) -> Any:
    make, arguments = _remake(native)
    return decorate(function, partial(make, *arguments))


class Recorder:
    new_range: Callable[[str, bool], Any]
    mark: Callable[[str], None]

    def __init__(self) -> None:
        folder = _library_folder()
        # Calls through a CDLL release the GIL, which suits those that wait. A PyDLL keeps it.
        self._library = ctypes.CDLL(os.path.join(folder, _LIBRARY))
        self._library.halprof_last_error.restype = ctypes.c_char_p
        extension = ctypes.PyDLL(os.path.join(folder, "libhalprof_python.so"))
        extension.halprof_python_load.restype = ctypes.py_object
        functions = extension.halprof_python_load(ctypes.c_size_t(object.__basicsize__))
        if functions is None:
            raise OSError("halprof does not know how this Python keeps its context variables")
        atexit.register(extension.halprof_python_unload)
        self.new_range, self.mark = functions
        range_type: Any = type(self.new_range("", False))
        range_type.__call__ = _as_decorator
        range_type.__reduce__ = _remake
        halprof.Range.register(range_type)

    def ask(self, action: str, timeout: float) -> bool:
        timeout_ms = ctypes.c_uint32(math.ceil(min(timeout * 1000, _MAX_TIMEOUT_MS)))
        if getattr(self._library, _REQUESTS[action])(timeout_ms) == 0:
            return True
        reason = self._library.halprof_last_error().decode(errors="replace")
        logging.getLogger("halprof").warning("halprof.%s() failed: %s", action, reason)
        return False
