"""Reads captures, by running the command line.

The modules that this needs are imported when they are used, to keep `import halprof` quick.
"""

from __future__ import annotations

import os
import warnings
from contextlib import contextmanager
from typing import IO, Any, Iterable, Iterator, Literal, Union

from ._installation import find_installation

_Path = Union[str, "os.PathLike[str]"]
_Paths = Union[_Path, Iterable[_Path]]
_Option = Union[str, int, float, None]
_TableName = Literal["kernels", "ranges", "calls", "copies", "memory", "metrics"]

_INCOMPLETE = "incomplete capture: "


class Error(Exception):
    """A capture could not be read, or an option was wrong. The message says why."""


class IncompleteCaptureWarning(UserWarning):
    """A table came from a capture that lacks something."""


def summary(path: _Paths, **options: _Option) -> dict[str, Any]:
    """Returns what `halprof summary --json` prints. Several paths merge into one view.

    Options are the command's flags, as in `rank=3`, `name="*gemm*"` or `strict=True`. Write `from_`
    for `--from`.
    """
    import json

    with _running(["summary", "--json"], path, options) as (output, _):
        text = output.read()
    result: dict[str, Any] = json.loads(text)
    return result


def table(path: _Paths, table: _TableName = "kernels", **options: _Option) -> dict[str, list[Any]]:
    """Returns a list of values for each column, which `pandas.DataFrame` takes as it is.

    The columns are those of CSV, and None is unknown. Options select, as for `summary`. An
    incomplete capture gives an `IncompleteCaptureWarning`.
    """
    import json

    columns: dict[str, list[Any]] = {}
    # The rows of one kernel share one copy of its name, which may be kilobytes long.
    texts: dict[str, str] = {}
    command = ["internal-python-table", f"--table={table}"]
    with _running(command, path, options) as (output, messages):
        for line in output:
            if not line.endswith(b"\n"):
                break  # The command was cut short, which its status is about to show.
            for name, values in json.loads(line).items():
                columns.setdefault(name, []).extend(
                    [texts.setdefault(v, v) if type(v) is str else v for v in values]
                )
    for message in messages:
        if message.startswith(_INCOMPLETE):
            warnings.warn(message, IncompleteCaptureWarning, stacklevel=2)
    return columns


@contextmanager
def _running(
    command: list[str], path: _Paths, options: dict[str, _Option]
) -> Iterator[tuple[IO[bytes], list[str]]]:
    """Gives a command's output, and a list that has its messages once the block is left."""
    import subprocess
    import tempfile

    found = find_installation()
    program = (
        [found.node, os.path.join(found.package, "bin", "halprof.js")] if found else ["halprof"]
    )
    flags = [
        "--" + name.rstrip("_").replace("_", "-") + ("" if value is True else f"={value}")
        for name, value in options.items()
        if value is not None and value is not False
    ]
    paths = [path] if isinstance(path, (str, bytes, os.PathLike)) else path
    words = [*program, *command, *flags, "--", *map(os.fsdecode, paths)]
    messages: list[str] = []
    # A pipe for the messages could fill while the output is being read.
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors)
        except OSError as error:
            raise Error(f"reading a capture needs {program[0]}: {error.strerror}") from error
        with process:
            assert process.stdout is not None
            try:
                yield process.stdout, messages
            except BaseException:
                process.kill()
                raise
        errors.seek(0)
        for line in errors.read().decode(errors="replace").splitlines():
            messages.append(line.partition("halprof: ")[2] or line)
    if process.returncode != 0:
        raise Error("\n".join(messages) or f"halprof ended with status {process.returncode}")
