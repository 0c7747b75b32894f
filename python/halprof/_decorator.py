"""Wraps a function in a range, and keeps it the kind of function that it was."""

from __future__ import annotations

import functools
import inspect
import logging
import sys
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any, AsyncIterator, Callable, ContextManager, Generator

_NewRange = Callable[[], ContextManager[None]]
_FUNCTIONS = (FunctionType, MethodType, BuiltinFunctionType, functools.partial)


def decorate(function: Any, new_range: _NewRange) -> Any:
    if isinstance(function, (staticmethod, classmethod)):
        return type(function)(decorate(function.__func__, new_range))
    if not isinstance(function, _FUNCTIONS):
        # A wrapper would lack its attributes, and the program would fail only when it is recorded.
        logging.getLogger("halprof").warning(
            "halprof makes no range of a %s: decorate the function inside it",
            "class" if inspect.isclass(function) else type(function).__name__,
        )
        return function
    if inspect.iscoroutinefunction(function):
        wrap = _coroutine
    elif inspect.isasyncgenfunction(function):
        wrap = _async_generator
    elif inspect.isgeneratorfunction(function):
        wrap = _generator
    else:
        wrap = _plain
    return functools.wraps(function)(wrap(function, new_range))


def _plain(function: Any, new_range: _NewRange) -> Any:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        with new_range():
            return function(*args, **kwargs)

    return wrapper


def _coroutine(function: Any, new_range: _NewRange) -> Any:
    async def wrapper(*args: Any, **kwargs: Any) -> Any:
        with new_range():
            return await function(*args, **kwargs)

    return wrapper


# A generator shares its consumer's context. A range that stayed open across a `yield` would take
# in the consumer's kernels, so each resumption has its own. What is yielded passes through a list,
# since a variable would keep it alive, and with it perhaps GPU memory.


def _generator(function: Any, new_range: _NewRange) -> Any:
    def wrapper(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        generator = function(*args, **kwargs)
        resume, argument = generator.send, None
        while True:
            try:
                with new_range():
                    yielded = [resume(argument)]
            except StopIteration as end:
                return end.value
            try:
                resume, argument = generator.send, (yield yielded.pop())
            except BaseException as error:
                resume, argument = generator.throw, error

    return wrapper


def _async_generator(function: Any, new_range: _NewRange) -> Any:
    async def wrapper(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        generator = function(*args, **kwargs)
        # An event loop closes the generators that it has seen start. It must see only the wrapper,
        # or it would close the two at once.
        hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
        resumption = generator.asend(None)
        sys.set_asyncgen_hooks(*hooks)
        while True:
            try:
                with new_range():
                    yielded = [await resumption]
            except StopAsyncIteration:
                return
            try:
                resumption = generator.asend((yield yielded.pop()))
            except BaseException as error:
                resumption = generator.athrow(error)

    return wrapper
