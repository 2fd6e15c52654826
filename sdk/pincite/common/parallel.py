"""Work through many items side by side, and give the results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Past this, the part of each job that holds Python's lock leaves further threads idle.
MOST_WORKERS = 8
_AHEAD_A_WORKER = 4


def in_order(job: Callable[[T], R], items: Iterable[T], workers: int, start_worker: Callable[[], None]) -> Iterator[R]:
    """Only a few items are read ahead, so memory does not grow with their number."""
    rest = iter(items)
    first = list(islice(rest, 2))
    if workers == 1 or len(first) < 2:
        yield from map(job, chain(first, rest))
        return
    pool = ThreadPoolExecutor(workers, initializer=start_worker)
    running: deque[Future[R]] = deque()
    try:
        for item in chain(first, rest):
            running.append(pool.submit(job, item))
            while running and (running[0].done() or len(running) >= workers * _AHEAD_A_WORKER):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
