"""Prints, as JSON, the nanoseconds that each loop takes for one turn in each round."""

import asyncio
import json
import time
from contextlib import nullcontext

import halprof

BATCH = 5000
ROUNDS = 100
EMPTY = nullcontext()


def empty():
    for _ in range(BATCH):
        with EMPTY:
            pass


def named():
    for _ in range(BATCH):
        with halprof.range("attention"):
            pass


def step():
    for _ in range(BATCH):
        with halprof.step():
            pass


async def main():
    results = {loop.__name__: [] for loop in (empty, named, step)}
    # As in a server: inside a task, and inside another range.
    with halprof.range("serve"):
        for _ in range(ROUNDS):
            for loop in (empty, named, step):
                start_ns = time.thread_time_ns()
                loop()
                results[loop.__name__].append((time.thread_time_ns() - start_ns) / BATCH)
            await asyncio.sleep(0.02)
    print(json.dumps(results))


asyncio.run(main())
