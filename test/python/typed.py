"""A user's program, for mypy alone. Under `strict`, an ignored error that does not occur fails."""

from pathlib import Path

import halprof


@halprof.range("attention")
def attend(tokens: int) -> str:
    return str(tokens)


@halprof.step
async def decode(tokens: int) -> int:
    with halprof.step(), halprof.range("inner"):
        return len(attend(tokens))


async def wrong() -> None:
    attend("one")  # type: ignore[arg-type]
    await decode()  # type: ignore[call-arg]
    halprof.range(1)  # type: ignore[call-overload]
    halprof.table("run.halprof", "kernel")  # type: ignore[arg-type]


started: bool = halprof.start(timeout=5)
names: int = len(halprof.table([Path("a.halprof"), "b.halprof"], "ranges", rank=1)["name"])
