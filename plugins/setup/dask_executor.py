"""Annotating shards on a dask.distributed cluster."""

import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from importlib import import_module, metadata
from typing import Any

from textmine.api import PluginError, TextmineError, hookimpl

_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 60
_AGAIN = "start what is missing and run it again; the finished work is kept"


@hookimpl
def textmine_executor(scheduler: str | None) -> Executor | None:
    return _Cluster(scheduler) if scheduler else None


class _Cluster(Executor):
    def __init__(self, address: str) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError as error:
            raise TextmineError(
                "--scheduler needs dask.distributed", "pip install 'textmine[dask]'"
            ) from error
        self.address = address
        try:
            self._client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise TextmineError(
                f"no Dask scheduler answers at {address}: {error}".partition("\n")[0],
                "start one with `dask scheduler`, and give its address as tcp://HOST:PORT",
            ) from error
        try:
            self.slots = len(self.wait_for_workers())
            self._check_workers()
        except BaseException:
            self._client.close()
            raise

    def submit(self, run: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        return _Task(self, _Call(run, arguments, options))

    def start(self, call: "_Call", workers: list[str] | None = None) -> Any:
        """Dask's future, on one of these workers if they stay."""
        return self._client.submit(
            call, pure=False, workers=workers, allow_other_workers=bool(workers)
        )

    def is_stranded(self, future: Any, running: list[str]) -> bool:
        """A worker that has paused keeps the tasks that it was given."""
        held = self._client.processing().items()
        return any(future.key in keys for worker, keys in held if worker not in running)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._client.close()  # The scheduler then forgets this client's tasks.

    def wait_for_workers(self, done: Callable[[], bool] = bool) -> list[str]:
        """Those that take work, once there is one or the work is `done`."""
        deadline = time.monotonic() + _SECONDS_WITHOUT_WORKERS
        while True:
            if self._client.status != "running":
                raise self.lost()
            try:
                workers = self._client.sync(self._client.scheduler.identity, n_workers=-1)[
                    "workers"
                ]
            except OSError as error:
                raise self.lost() from error
            running = [
                address for address, about in workers.items() if about["status"] == "running"
            ]
            if running or done():
                return running
            if time.monotonic() > deadline:
                if any(about["status"] == "paused" for about in workers.values()):
                    raise TextmineError(
                        f"every worker of {self.address} has paused at its memory limit",
                        "start them with a higher --memory-limit and run it again; "
                        "the finished work is kept",
                    )
                raise TextmineError(f"the scheduler at {self.address} has no workers", _AGAIN)
            time.sleep(0.2)

    def lost(self) -> TextmineError:
        return TextmineError(f"lost the scheduler at {self.address}", _AGAIN)

    def _check_workers(self) -> None:
        """One without textmine could not even unpack a task, to say so."""
        found = self._client.run(metadata.version, "textmine", on_error="return")
        for worker, version in found.items():
            if isinstance(version, ImportError):
                raise PluginError(f"{worker}: this worker has no textmine", "install it there")


class _Call:
    """One opaque task, as Dask would search plain arguments for keys. Errors name the worker."""

    __name__ = "textmine"

    def __init__(self, run: Callable[..., Any], arguments: Any, options: Any) -> None:
        self._parts = run, arguments, options

    def __call__(self) -> Any:
        from distributed import get_worker

        run, arguments, options = self._parts
        try:
            return run(*arguments, **options)
        except TextmineError as error:
            error.message = f"{get_worker().name}: {error.message}"
            raise


class _Task(Future[Any]):
    """Dask's future, except that it does not wait for ever for workers that are gone or paused."""

    def __init__(self, cluster: _Cluster, call: _Call) -> None:
        super().__init__()
        self._cluster = cluster
        self._call = call
        self._future = cluster.start(call)

    def result(self, timeout: float | None = None) -> Any:
        from distributed import KilledWorker

        while True:
            try:
                return self._future.result(timeout=2)
            except TimeoutError:
                running = self._cluster.wait_for_workers(self._future.done)
                if running and self._cluster.is_stranded(self._future, running):
                    self._future = self._cluster.start(self._call, running)
            except KilledWorker as error:
                raise BrokenExecutor(str(error)) from error
            except (CancelledError, OSError) as error:
                raise self._cluster.lost() from error
