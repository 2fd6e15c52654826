"""Slow work, in threads that post messages and never touch a widget."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Thread
from typing import Any, TypeVar

from textual.message import Message
from textual.message_pump import MessagePump

from pincite.common.progress import Progress
from pincite_tui.faults import describe_fault

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.15
_SECONDS_TO_STOP = 3


class _Cancelled(BaseException):
    """Raised through the SDK's progress callback, to stop work that is no longer wanted."""


@dataclass(eq=False, repr=False)
class Job:
    name: str
    step: str
    done: int = 0
    total: int = 0
    cancelled: Event = field(default_factory=Event)


class Progressed(Message):
    """A job has started, moved on or been dropped."""


# It has no repr, since Textual logs messages.
@dataclass(repr=False)
class Finished(Message):
    job: Job
    outcome: Callable[[], object]
    """To be called on the app's own thread, unless the job has been dropped meanwhile."""


class Jobs:
    def __init__(self, app: MessagePump) -> None:
        self._app = app
        self.running: dict[str, Job] = {}
        self._threads: list[Thread] = []

    def start(
        self,
        name: str,
        step: str,
        work: Callable[[Progress], T],
        then: Callable[[T], Any],
        failed: Callable[[str], Any],
    ) -> None:
        """It takes the place of any job of the same name."""
        self.cancel(name)
        job = self.running[name] = Job(name, step)
        # A daemon, so that a server that does not answer cannot keep the program from closing.
        thread = Thread(target=self._run, args=(job, work, then, failed), daemon=True)
        self._threads = [*filter(Thread.is_alive, self._threads), thread]
        thread.start()
        self._app.post_message(Progressed())

    def cancel(self, *names: str) -> None:
        for job in [self.running.pop(name) for name in names if name in self.running]:
            job.cancelled.set()
            self._app.post_message(Progressed())

    def finish(self, message: Finished) -> None:
        if self.running.get(message.job.name) is message.job:
            del self.running[message.job.name]
            message.outcome()

    def close(self) -> None:
        self.cancel(*self.running)
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _run(
        self, job: Job, work: Callable[[Progress], T], then: Callable[[T], Any], failed: Callable[[str], Any]
    ) -> None:
        due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

        def report(step: str, done: int, total: int) -> None:
            nonlocal due
            if job.cancelled.is_set():
                raise _Cancelled
            if time.monotonic() >= due or (step != job.step and job.name == "load"):
                due, job.step, job.done, job.total = time.monotonic() + _SECONDS_BETWEEN_REPORTS, step, done, total
                self._app.post_message(Progressed())

        try:
            self._app.post_message(Finished(job, partial(then, work(report))))
        except _Cancelled:
            pass
        except Exception as error:
            self._app.post_message(Finished(job, partial(failed, describe_fault(error))))
