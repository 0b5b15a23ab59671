"""Run a search's batches on a Dask cluster."""

import sys
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any

import cloudpickle

from reductions.catalog.reduction import Reduction
from reductions.instances.errors import InputError
from reductions.runtime.loading import modules_in
from reductions.runtime.pool import Job, Workers
from reductions.solvers.budget import OutOfBudget
from reductions.solvers.engines import load_libraries

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


class Cluster:
    """Has the interface of `Workers`. The cluster needs this package, but not the user's files."""

    def __init__(self, job: Job, reduction: Reduction, address: str, deadline: float) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("a scheduler needs Dask; install the extra: '.[dask]'") from None
        for module in _user_modules(reduction):
            cloudpickle.register_pickle_by_value(module)
        self._job, self._deadline = cloudpickle.dumps(job), deadline
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=min(_WORKER_SECONDS, deadline - monotonic()))
        except TimeoutError:
            self.close()
            raise InputError(f"the Dask scheduler at {address} has no workers") from None

    def map(self, tasks: Iterable[Any]) -> Generator[Any, None, None]:
        source, futures = iter(tasks), deque[Any]()
        ahead = 4 * max(1, sum(self._client.nthreads().values()))
        try:
            while True:
                for task in islice(source, ahead - len(futures)):
                    futures.append(self._client.submit(_run, self._job, task, pure=False))
                if not futures:
                    return
                try:
                    yield futures.popleft().result(min(self._deadline - monotonic(), 1e9))
                except TimeoutError:
                    raise OutOfBudget from None
        finally:
            self._client.cancel(list(futures))

    def close(self) -> None:
        self._client.close()


def _run(pickled_job: bytes, task: Any) -> Any:
    load_libraries()
    with closing(Workers(cloudpickle.loads(pickled_job), jobs=1)) as workers:
        [result] = workers.map([task])
    return result


def _user_modules(reduction: Reduction) -> list[Any]:
    """The modules of a user's classes, and those beside them."""
    steps = getattr(reduction, "steps", [reduction])
    classes = [kind for step in steps for kind in (type(step), step.source, step.target)]
    names = {kind.__module__ for kind in classes}
    own = [sys.modules[x] for x in names if not x.startswith(("reductions.", "instances."))]
    folders = {Path(module.__file__).parent for module in own if getattr(module, "__file__", None)}  # type: ignore[arg-type]
    return [sys.modules[name] for folder in folders for name in modules_in(folder)]
