"""Send work to the processes of a joblib backend that the user chose: loky, or a Dask cluster.

Only a task's ``work`` travels. Files are read and the cache is kept in the calling process, so the
workers need nothing but netdist.
"""

import pickle
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import closing
from contextvars import ContextVar
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from netdist._utils import parallel
from netdist._utils.libraries import is_a
from netdist._utils.progress import Progress
from netdist._utils.resources import loaded_joblib

T = TypeVar("T")
R = TypeVar("R")

# A task on Dask should last about this long, and hold no more calls than this.
TASK_SECONDS = 0.2
MAX_GROUP = 256

_on_worker = ContextVar("netdist_on_worker", default=False)


class Task(NamedTuple):
    """``work`` must pickle. ``finish`` gets its result here, or None if there was no work."""

    work: Callable[[], Any] | None
    finish: Callable[[Any], Any] = lambda result: result

    def run_here(self) -> Any:
        return self.finish(None if self.work is None else self.work())


def is_active() -> bool:
    """Whether work goes to other processes. A worker keeps its own, though joblib would nest."""
    if (joblib := loaded_joblib()) is None or _on_worker.get():
        return False
    return not getattr(joblib.get_active_backend(prefer="threads")[0], "supports_sharedmem", False)


def size() -> int:
    """How many tasks the active backend runs at once."""
    import joblib

    return int(joblib.effective_n_jobs(_n_jobs()))


def map_portable(function: Callable[[T], R], items: Iterable[T], label: str) -> list[R]:
    """``parallel.map_items``, on the workers if there are any. The arguments must pickle."""
    return map_tasks(lambda item: Task(partial(function, item)), items, label)


def map_tasks(
    plan: Callable[[T], Task],
    items: Iterable[T],
    label: str,
    total: int | None = None,
    units: Callable[[T], int] | None = None,
) -> list[Any]:
    """What each item's task finishes with. Items are taken only as there is room for them.

    The other arguments are those of :func:`parallel.map_items`.
    """
    if not is_active():
        return parallel.map_items(lambda item: plan(item).run_here(), items, label, total, units)
    results: dict[int, Any] = {}
    waiting: dict[int, Callable[[Any], Any]] = {}
    sizes: list[int] = []
    done: list[int] = [0]

    def record(index: int, result: Any) -> None:
        results[index] = result
        done[0] += sizes[index]

    def work_to_send() -> Iterator[Callable[[], tuple[int, Any]]]:
        for index, item in enumerate(items):
            sizes.append(units(item) if units else 1)
            work, finish = plan(item)
            if work is None:
                record(index, finish(None))
            else:
                waiting[index] = finish
                yield partial(_run_on_worker, index, work)

    total = len(items) if isinstance(items, Sized) and not units else total
    bar = Progress(label, total, parallel.current_session().progress)
    with closing(bar), closing(_send(work_to_send())) as finished:
        for index, result in finished:
            record(index, waiting.pop(index)(result))
            bar.reach(done[0])
    return [results[index] for index in range(len(results))]


def _send(calls: Iterator[Callable[[], R]]) -> Generator[R, None, None]:
    """The results, as they come."""
    import joblib

    backend = joblib.parallel.get_active_backend()[0]
    if is_a(client := getattr(backend, "client", None), "distributed", "Client"):
        yield from _send_to_dask(client, calls, getattr(backend, "submit_kwargs", {}))
        return
    kind = "generator_unordered" if backend.supports_return_generator else "list"
    # Arrays that joblib maps to files would be read-only.
    runner = joblib.Parallel(_n_jobs(), return_as=kind, max_nbytes=None)
    yield from runner(joblib.delayed(call)() for call in calls)


def _send_to_dask(
    client: Any, calls: Iterator[Callable[[], R]], options: dict[str, Any]
) -> Iterator[R]:
    """Use the client itself, since joblib waits for ever for a task that Dask has given up on.

    Quick calls travel in groups, which double in size until they outlast the cost of a task.
    Groups and results are pickled here: Dask would leave arrays at any offset in its messages, and
    the kernels need them aligned.
    """
    import cloudpickle
    from distributed import KilledWorker, as_completed

    running, group_size = as_completed(loop=client.loop), 1

    def submit_next() -> None:
        if group := list(islice(calls, group_size)):
            task = partial(_run_timed, cloudpickle.dumps(group))
            running.add(client.submit(task, **{**options, "pure": False}))

    try:
        for _ in range(2 * size()):
            submit_next()
        for future in running:
            results, seconds = pickle.loads(future.result())
            fitting = int(len(results) * TASK_SECONDS / max(seconds, 1e-6))
            group_size = max(1, min(2 * len(results), fitting, MAX_GROUP))
            submit_next()
            yield from results
    except KilledWorker as error:
        raise MemoryError(f"workers died on one task, most likely for memory: {error}") from None
    finally:
        client.cancel(list(running.futures))


def _run_timed(group: bytes) -> bytes:
    """The pickled results of some pickled calls, with the seconds that they took."""
    import cloudpickle

    calls, started = pickle.loads(group), time.perf_counter()
    results = [call() for call in calls]
    return cloudpickle.dumps((results, time.perf_counter() - started))


def _n_jobs() -> int:
    import joblib

    return parallel.current_session().n_jobs or joblib.parallel.get_active_backend()[1] or -1


def _run_on_worker(index: int, work: Callable[[], R]) -> tuple[int, R]:
    token = _on_worker.set(True)
    try:
        with parallel.Session(progress=False):
            return index, work()
    finally:
        _on_worker.reset(token)
