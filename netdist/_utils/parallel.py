"""Threads, Ctrl-C and progress for kernels and for collections.

A public call opens a :class:`Session`, which holds its budget of threads. Work starts in the
calling thread and takes on helpers only when it has proved long, and only while the budget has
some to spare. So a collection spreads its graphs over threads, a lone large graph spreads its
kernel passes, and the two never oversubscribe. The threads wait between the passes of a call, but
none outlives it, which keeps ``fork`` safe.
"""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeVar

from netdist._core.base.worker import Worker
from netdist._utils import resources
from netdist._utils.progress import Progress
from netdist._utils.resources import SMALL_BYTES, default_threads, resolve_jobs

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

T = TypeVar("T")
R = TypeVar("R")
W = TypeVar("W", bound=Worker)

# Items quicker than this are mostly Python, and threads would only queue for the GIL.
MIN_THREADED_SECONDS = 4e-4
# The share of memory that the helpers' private copies of a pass's tallies may take.
TALLY_SHARE = 0.25
# A call shorter than this asks for no helper. After it, each pass asks almost at once.
WARM_UP_SECONDS = 1e-3
# A call that will end sooner than this would lose by starting and ending a thread.
SHORTEST_SHARED_SECONDS = 2.5e-3
FIRST_POLL_SECONDS = 4e-5
BUSY_POLL_SECONDS = 5e-3  # while no thread is spare
# A helper must save more than it costs: waking it, and clearing and merging its tallies.
HELPER_SECONDS = 3e-4
TALLY_SECONDS_PER_BYTE = 5e-10


class _Cancelled(BaseException):
    """Unwinds a thread after another one failed or was interrupted."""


class Session:
    """The threads and the progress setting of one public call, as a context manager.

    Inside another session it does nothing, so public functions can call each other.
    """

    def __init__(self, n_jobs: int | None = None, progress: bool | None = None) -> None:
        if n_jobs is not None and (not isinstance(n_jobs, (int, Integral)) or n_jobs == 0):
            raise ValueError(f"n_jobs must be None or a non-zero integer, not {n_jobs!r}")
        self.n_jobs = n_jobs
        self.progress = progress
        self.error: BaseException | None = None
        self.has_bar = False
        self.started = time.perf_counter()
        self._spare: threading.Semaphore | None = None
        self._pool: ThreadPoolExecutor | None = None

    def __enter__(self) -> None:
        self._token = _session.set(_session.get() or self)

    def __exit__(self, *exception: object) -> None:
        _session.reset(self._token)
        if self._pool is not None:
            self._pool.shutdown()

    def submit(self, job: Callable[[], None]) -> Future[None]:
        """Start a job on an idle thread of this call, or on a new one."""
        if self._pool is None:  # as with spare_threads, there is no helper yet to race with
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(sys.maxsize, "netdist")  # spare_threads is the limit
        return self._pool.submit(copy_context().run, job)

    def first_poll(self, now: float) -> float:
        """How soon a pass should ask for helpers. A poll takes the GIL, which others may hold."""
        if self._spare is not None:
            if not self._spare.acquire(blocking=False):
                return BUSY_POLL_SECONDS
            self._spare.release()
        return max(self.started + WARM_UP_SECONDS - now, FIRST_POLL_SECONDS)

    @property
    def spare_threads(self) -> threading.Semaphore:
        # First read by the calling thread, before it has any helper.
        if self._spare is None:
            threads = default_threads() if self.n_jobs is None else resolve_jobs(self.n_jobs)
            self._spare = threading.Semaphore(threads - 1)
        return self._spare


_session: ContextVar[Session | None] = ContextVar("netdist_session", default=None)


def current_session() -> Session:
    """That of the public call under way, or else a new one."""
    return _session.get() or Session()


def check_cancelled() -> None:
    """Call this in a long Python loop, so that Ctrl-C also stops it in a helper thread."""
    if (session := _session.get()) and session.error:
        raise _Cancelled


class _Team:
    """The calling thread and the helpers that it takes on for one pass or one map."""

    def __init__(self, session: Session, label: str, total: int | None) -> None:
        self.session = session
        self.label, self.total = label, total
        self.helpers: list[Future[None]] = []
        self.bar: Progress | None = None
        self.drained = False  # a helper has run out of work, so a new one would find none
        self._hiring = threading.Lock()

    def report(self, done: int) -> None:
        if not self.session.has_bar:  # only the outermost work shows one
            self.session.has_bar = True
            self.bar = Progress(self.label, self.total, self.session.progress)
        if self.bar is not None:
            self.bar.reach(done)

    def recruit(self, job: Callable[[], None], most: float) -> None:
        spare = self.session.spare_threads
        while len(self.helpers) < most and not self.drained and spare.acquire(blocking=False):
            with self._hiring:
                try:
                    task = partial(self._help, job, len(self.helpers))
                    self.helpers.append(self.session.submit(task))
                except RuntimeError:  # the system has no more threads to give, so go on without
                    self.drained = True
                    spare.release()

    def _help(self, job: Callable[[], None], number: int) -> None:
        with self._hiring:  # the pool keeps a job for which no thread could be started
            if number == len(self.helpers):
                return
        try:
            job()
        except BaseException as error:
            self.session.error = self.session.error or error
        finally:
            self.drained = True
            self.session.spare_threads.release()

    def join(self, failure: BaseException | None = None) -> None:
        """Wait for the helpers, and raise the first error: the leader's ``failure``, or theirs."""
        try:
            if failure is not None:
                raise failure
            self._wait()
        except BaseException as error:
            if self.helpers:
                self.session.error = self.session.error or error
                self._wait()
            if not isinstance(error, _Cancelled):
                raise
        finally:
            if self.bar is not None:
                self.bar.close()
                self.session.has_bar = False
        if self.session.error:
            raise self.session.error

    def _wait(self) -> None:
        if not self.helpers:
            return
        self.session.spare_threads.release()  # an idle thread's core can serve a helper's kernel
        try:
            for helper in self.helpers:
                while not helper.done():
                    with suppress(TimeoutError):
                        helper.result(0.1)  # an untimed wait ignores Ctrl-C on Windows
        finally:
            self.session.spare_threads.acquire(blocking=False)


def run(worker_class: Callable[..., W], *args: Any) -> list[W]:
    """Run one kernel pass, with a ``worker_class(lead, *args)`` per thread. Returns those."""
    if (session := _session.get()) is None:
        with Session():
            return run(worker_class, *args)
    workers = [worker_class(None, *args)]
    team: _Team | None = None  # formed at the first poll, which a short pass never reaches
    started = time.perf_counter()

    def poll() -> None:
        nonlocal team
        team = team or _Team(session, workers[0].label, workers[0].size)
        _reinforce(team, workers, lambda: worker_class(workers[0], *args), started)

    try:
        workers[0].run(poll, session.first_poll(started))
    except BaseException as error:
        if team is not None:
            team.join(error)
        raise
    if team is not None:
        team.join()
        for helper in workers[1:]:
            helper.finish()
    return workers


def _reinforce(team: _Team, workers: list[W], new_worker: Callable[[], W], started: float) -> None:
    """Report the progress of a pass, and add the workers that its rest and memory justify."""

    def assist() -> None:
        try:
            worker = new_worker()
        except MemoryError:  # it has claimed nothing, and the others will do its share
            return
        workers.append(worker)
        worker.run(check_cancelled)

    lead, elapsed = workers[0], time.perf_counter() - started
    check_cancelled()
    team.report(claimed := lead.claimed)
    # Items differ in cost, so a pass that has already run long is not taken to be nearly over.
    time_left = max(elapsed * (lead.size - claimed) / max(claimed, 1), elapsed / 2)
    if started + elapsed + time_left < team.session.started + SHORTEST_SHARED_SECONDS:
        return
    worthwhile = time_left // (HELPER_SECONDS + TALLY_SECONDS_PER_BYTE * lead.footprint)
    most = min(len(team.helpers) + lead.size - claimed, worthwhile)
    if most > len(team.helpers) and lead.footprint > SMALL_BYTES:
        most = min(most, TALLY_SHARE * resources.usable_memory() // lead.footprint)
    if most > len(team.helpers):
        team.recruit(assist, most)


def in_turn(items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """The items, under one progress bar, for a loop whose steps use the threads themselves."""
    team = _Team(current_session(), label, total)
    try:
        for done, item in enumerate(items):
            team.report(done)
            yield item
    finally:
        team.join()


def map_items(
    function: Callable[[T], R],
    items: Iterable[T],
    label: str,
    total: int | None = None,
    units: Callable[[T], int] | None = None,
) -> list[R]:
    """``[function(item) for item in items]``, on threads once the items prove slow enough.

    ``units`` tells that the items are batches, which are slow enough from the start, and gives
    the size of each. ``total`` is then the sum of the sizes.
    """
    if (session := _session.get()) is None:
        with Session():
            return map_items(function, items, label, total, units)
    team = _Team(session, label, len(items) if isinstance(items, Sized) and not units else total)
    results: dict[int, R] = {}
    numbered = enumerate(items)
    lock = threading.Lock()
    done = 0

    def do_next() -> bool:
        nonlocal done
        check_cancelled()
        with lock:
            entry = next(numbered, None)
        if entry is not None:
            results[entry[0]] = function(entry[1])
            done += units(entry[1]) if units else 1
        return entry is not None

    def assist() -> None:
        while do_next():
            pass

    try:
        team.report(0)
        started = time.perf_counter()
        if units:
            team.recruit(assist, 1)
        while do_next():
            team.report(done)
            if time.perf_counter() - started > MIN_THREADED_SECONDS * (len(results) + 2):
                team.recruit(assist, (team.total or sys.maxsize) - done - 1)
    except BaseException as error:
        team.join(error)
        raise
    team.join()
    return [results[index] for index in range(len(results))]
