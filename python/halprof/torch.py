"""Ranges for PyTorch's modules. Importing this does not import PyTorch."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

import halprof

if TYPE_CHECKING:
    from torch.nn import Module

__all__ = ["Annotation", "annotate"]


class Annotation:
    """What `annotate` returns. As a context manager, it is removed at the end of the block."""

    def __init__(self, ranges: dict[int, tuple[object, halprof.Range]]) -> None:
        self._ranges = ranges

    def remove(self) -> None:
        """Stops making ranges. Call it between calls of the model."""
        for key, entry in self._ranges.items():
            if _annotated.get(key) is entry:
                _forget(key)

    def __enter__(self) -> Annotation:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.remove()


# By a module's id: the weak reference that removes the entry when the module dies, and its range.
_annotated: dict[int, tuple[object, halprof.Range]] = {}
# PyTorch's handles on our two hooks, while any module is annotated.
_hooks: list[Any] = []


def annotate(model: Module, name: str | None = None) -> Annotation:
    """Makes a range of each call of `model` and of every module that is now inside it.

    The model's range is called `name`, or else after its class. The others have the names of
    `named_modules`, such as `layers.0.attn`. It needs PyTorch 2.3 or later.
    """
    from torch.nn import Module

    if not isinstance(model, Module):
        raise TypeError(f"annotate needs a torch.nn.Module, not a {type(model).__name__}")
    if halprof._recorder is None:
        return Annotation({})
    ranges = {
        id(module): _entry(module, path or name or type(model).__name__)
        for path, module in model.named_modules()
    }
    _annotated.update(ranges)
    if not _hooks:
        _add_hooks()
    return Annotation(ranges)


def _entry(module: Module, name: str) -> tuple[object, halprof.Range]:
    key = id(module)
    return weakref.ref(module, lambda _: _forget(key)), halprof.range(name)


def _forget(key: int) -> None:
    _annotated.pop(key, None)
    while _hooks and not _annotated:
        _hooks.pop().remove()


def _add_hooks() -> None:
    from torch.compiler import is_compiling
    from torch.nn.modules import module as modules

    def before(module: Module, inputs: object) -> None:
        if not is_compiling() and id(module) in _annotated:
            _annotated[id(module)][1].__enter__()

    def after(module: Module, inputs: object, output: object) -> None:
        if not is_compiling() and id(module) in _annotated:
            _annotated[id(module)][1].__exit__(None, None, None)

    # These are global hooks. Hooks on the model itself would be saved and copied with it, and would
    # turn off the fused kernels of nn.TransformerEncoderLayer.
    _hooks.append(modules.register_module_forward_pre_hook(before))
    _hooks.append(modules.register_module_forward_hook(after, always_call=True))
