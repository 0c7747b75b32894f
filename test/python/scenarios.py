"""Usage: scenarios.py NAME[,NAME...] [HIP_LIBRARY CODE_OBJECT]. Each also runs with no recorder."""

import asyncio
import contextvars
import copy
import ctypes
import gc
import inspect
import multiprocessing
import os
import pickle
import random
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import halprof
from probe import here, synchronize, use_hip


def nesting():
    here("")
    with halprof.step():
        with halprof.range("attention"):
            here("step/attention")
        try:
            with halprof.range("failing"):
                raise KeyError
        except KeyError:
            here("step")
    for name, shown in [("注意 é", "注意 é"), ("bad \udcff", "bad \\udcff")]:
        with halprof.range(name):
            here(shown)
    kept = halprof.range("kept")
    assert isinstance(kept, halprof.Range)
    with kept:
        with kept:
            here("kept/kept")
        here("kept")
    for duplicate in (copy.deepcopy(kept), pickle.loads(pickle.dumps(kept))):
        with duplicate:
            here("kept")
    first, second = halprof.range("first"), halprof.range("second")
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    here("first/second")
    second.__exit__(None, None, None)
    here("")


def with_native_ranges():
    """ROCTx's ranges, which PyTorch and RCCL push, nest with Python's either way round."""
    preloaded = ctypes.CDLL(None)
    push = getattr(preloaded, "roctxRangePushA", lambda name: None)
    pop = getattr(preloaded, "roctxRangePop", lambda: None)
    push(b"outer")
    with halprof.range("python"):
        here("outer/python")
        push(b"inner")
        here("outer/python/inner")
        with halprof.range("again"):
            here("outer/python/inner/again")
        here("outer/python/inner")
        pop()
        here("outer/python")
    here("outer")
    pop()


@halprof.range
def bare(depth):
    """Its own words."""
    here("/".join(["bare"] * depth))
    return depth if depth == 2 else bare(depth + 1)


@halprof.range("tokens")
def tokens():
    try:
        here("tokens")
        assert (yield {1}) == "sent"
        try:
            yield 2
        except KeyError:
            yield 3
        return "done"
    finally:
        here("tokens")


@halprof.range("stream")
async def stream():
    try:
        await asyncio.sleep(0)
        here("stream")
        assert (yield 1) == "sent"
        yield 2
    finally:
        await asyncio.sleep(0)
        here("stream")


@halprof.range("handler")
async def handler(result):
    await asyncio.sleep(0)
    here("handler")
    return result


def decorators():
    assert (bare(1), bare.__name__, bare.__doc__) == (2, "bare", "Its own words.")
    assert pickle.loads(pickle.dumps(bare)) is bare
    assert inspect.isgeneratorfunction(tokens) and inspect.isasyncgenfunction(stream)
    assert inspect.iscoroutinefunction(handler)

    class Model:
        @halprof.step("static")
        @staticmethod
        def run():
            here("static")

    Model().run()
    generator = tokens()
    assert weakref.ref(next(generator))() is None
    here("")
    assert [generator.send("sent"), generator.throw(KeyError())] == [2, 3]
    try:
        next(generator)
        raise AssertionError
    except StopIteration as end:
        assert end.value == "done"
    generator = tokens()
    next(generator)
    generator.close()

    async def main(abandoned):
        assert await asyncio.gather(handler(1), handler(2)) == [1, 2]
        assert await abandoned.__anext__() == 1
        here("")
        assert await abandoned.asend("sent") == 2

    asyncio.run(main(stream()))


def other_contexts():
    async def background(go):
        await go.wait()
        here("serve")  # The request in which it was made has ended.

    async def main():
        go = asyncio.Event()
        with halprof.range("request"):
            late = asyncio.ensure_future(background(go))
            run = contextvars.copy_context().run  # As asyncio.to_thread does.
            await asyncio.get_running_loop().run_in_executor(None, run, here, "serve/request")
        with halprof.range("cancelled"):
            sleeper = asyncio.ensure_future(halprof.range("sleep")(asyncio.sleep)(1000))
            await asyncio.sleep(0)
            sleeper.cancel()
        go.set()
        await late

    with halprof.range("serve"):
        asyncio.run(main())
        with ThreadPoolExecutor(1) as pool:
            moved = halprof.range("moved")
            moved.__enter__()
            pool.submit(contextvars.Context().run, moved.__exit__, None, None, None).result()
        here("serve")


def interleaving(run=asyncio.run):
    """Seeded trees of ranges and tasks, in the event loops of several threads."""
    shared = {name: halprof.range(name) for name in "abc"}
    others = [contextvars.ContextVar(f"other {i}") for i in range(100)]

    async def wander(chance, path, depth):
        for _ in range(3):
            action = chance.randrange(5 if depth < 4 else 3)
            if action == 0:
                await asyncio.sleep(0)
            elif action == 1:
                for variable in chance.sample(others, chance.randrange(60)):
                    variable.set(path)
            elif action == 2:
                gc.collect(0)
            elif action == 3:
                name = chance.choice("abc")
                with shared[name] if chance.random() < 0.5 else halprof.range(name):
                    await wander(chance, [*path, name], depth + 1)
            else:
                await asyncio.gather(*(wander(chance, path, depth + 1) for _ in range(2)))
            here("/".join(path))

    async def main(seed):
        chance = random.Random(seed)
        await asyncio.gather(*(wander(chance, [], 0) for _ in range(4)))

    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda seed: run(main(seed)), range(3)))


def interleaving_in_uvloop():
    import uvloop

    interleaving(uvloop.run)


def in_worker():
    with halprof.range("worker"):
        here("worker")


def forking():
    """A child's ranges are its own, and it does not end those that it was forked in."""
    with halprof.range("parent"):
        child = os.fork()
        if child == 0:
            with halprof.range("child"):
                here("child")
        else:
            assert os.waitpid(child, 0)[1] == 0
            here("parent")
    if child == 0:
        here("")
        sys.exit()
    for method in ("fork", "spawn"):
        worker = multiprocessing.get_context(method).Process(target=in_worker)
        worker.start()
        worker.join()
        assert worker.exitcode == 0


def never_left():
    """Python ends with a long chain of open ranges, and a thread that is looking up its own."""
    for _ in range(200_000):
        halprof.range("open").__enter__()

    def spin():
        with halprof.range("daemon"):
            while True:
                ctypes.CDLL(None).roctxMarkA(b"spin")
                time.sleep(0)

    threading.Thread(target=spin, daemon=True).start()
    time.sleep(0.05)


if __name__ == "__main__":
    if sys.argv[2:]:
        use_hip(*sys.argv[2:])
    for scenario in sys.argv[1].split(","):
        globals()[scenario]()
    synchronize()
