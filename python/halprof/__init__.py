"""Names the steps and ranges of a program that `halprof record` runs, and reads captures.

With no recorder, the functions that record do nothing, and no native code is loaded.
"""

from __future__ import annotations

import os
from abc import ABCMeta
from typing import Any, Callable, TypeVar, overload

from . import torch
from ._reading import Error, IncompleteCaptureWarning, summary, table

__all__ = [
    "Error",
    "IncompleteCaptureWarning",
    "Range",
    "dump",
    "mark",
    "range",
    "start",
    "step",
    "stop",
    "summary",
    "table",
    "torch",
]

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Range(metaclass=ABCMeta):
    """What `range` and `step` return: a context manager and a decorator.

    It may be kept and entered again, by several threads or tasks at once.
    """

    # This class is the one that does nothing. Under a recorder, _native.py registers another.
    __slots__ = ()

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        pass

    def __call__(self, function: _Function) -> _Function:
        return function


_UNRECORDED = Range()
_recorder = None
if os.environ.get("HALPROF_ENDPOINT"):
    try:
        from ._native import Recorder

        _recorder = Recorder()
    except Exception as _error:  # The program must run, even on a Python that has no ctypes.
        import logging

        logging.getLogger("halprof").warning(
            "halprof records no Python ranges in this process: %s", _error
        )


@overload
def range(name: str) -> Range: ...
@overload
def range(name: _Function) -> _Function: ...
def range(name: Any) -> Any:
    """Names a part of the program. The kernels that it launches are counted under that name.

    As a decorator it covers each call of a function or coroutine, and each resumption of a
    generator. With no parentheses, the name is the function's.
    """
    if isinstance(name, str):
        return _UNRECORDED if _recorder is None else _recorder.new_range(name, False)
    return range(_name_of(name))(name)


@overload
def step(name: str = "step") -> Range: ...
@overload
def step(name: _Function) -> _Function: ...
def step(name: Any = "step") -> Any:
    """A range that is one turn of the program's main loop, such as a batch or a token."""
    if isinstance(name, str):
        return _UNRECORDED if _recorder is None else _recorder.new_range(name, True)
    return step(_name_of(name))(name)


def mark(name: str) -> None:
    """Records an instant."""
    if not isinstance(name, str):
        raise TypeError(f"a mark's name must be a str, not {name!r}")
    if _recorder is not None:
        _recorder.mark(name)


def start(timeout: float = 60.0) -> bool:
    """Has the recorder start a capture, unless it is making one.

    It waits up to `timeout` seconds, and returns whether that was done. With no recorder it
    returns False. Any other failure is also logged, to the logger `halprof`.
    """
    return _ask("start", timeout)


def stop(timeout: float = 60.0) -> bool:
    """Has the recorder finish its capture. It waits and fails as `start` does."""
    return _ask("stop", timeout)


def dump(timeout: float = 60.0) -> bool:
    """Has a flight recorder write what it holds. It waits and fails as `start` does."""
    return _ask("dump", timeout)


def _name_of(function: object) -> str:
    if not callable(function):
        raise TypeError(f"a range's name must be a str, not {function!r}")
    return getattr(function, "__qualname__", type(function).__qualname__)


def _ask(action: str, timeout: float) -> bool:
    if not timeout > 0:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return _recorder is not None and _recorder.ask(action, timeout)


def _when_compiled(name: object = "") -> object:
    return Range() if isinstance(name, str) else name


# torch.compile traces this in their place. It cannot trace native code, and would split its graph
# or fail there, so that a recorded program ran other kernels than an unrecorded one.
for _function in (range, step, mark):
    vars(_function)["_torchdynamo_inline"] = _when_compiled
