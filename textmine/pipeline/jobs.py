"""What a worker is told so that it can make the driver's chain, and its check that it has."""

import json
import sys
import tempfile
import threading
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from textmine.errors import ModelError, PluginError
from textmine.host import Host
from textmine.host.third_party import module_name
from textmine.output.progress import collecting
from textmine.pipeline.annotation import Annotated, Batch, annotate_batch
from textmine.pipeline.chain import Chain
from textmine.pipeline.planner import Plan, plan
from textmine.pipeline.settings import Settings


@dataclass(frozen=True)
class Job:
    """One language's annotators. Only a worker on another machine needs `files`."""

    id: str
    lang: str
    plugins: tuple[Path, ...]
    configured: str
    settings: Settings
    seed: int
    # Each annotator's name and key.
    stages: Mapping[str, str]
    # The content of the plugins and of the files that options name.
    files: Mapping[Path, bytes]
    # The versions of the code, the libraries and the models.
    provenance: Mapping[str, str]


def describe(chain: Chain, lang: str, remote: bool) -> Job:
    host, steps = chain.host, chain.plans[lang].annotators
    named = [value for step in steps for value in step.options.values() if isinstance(value, Path)]
    return Job(
        uuid.uuid4().hex,
        lang,
        host.files,
        json.dumps(host.configured, default=str),
        chain.settings,
        chain.seed,
        {step.stage.name: step.key for step in steps},
        {path: path.read_bytes() for path in (*host.files, *named)} if remote else {},
        {name: version for step in steps for name, version in step.provenance.items()},
    )


@dataclass(frozen=True)
class _Ready:
    id: str
    host: Host
    steps: Plan
    # Deleted with this object.
    folder: tempfile.TemporaryDirectory[str] | None


_ready: dict[str, _Ready] = {}
# A server or a worker of a cluster has several threads, and the models are not safe in them.
one_at_a_time = threading.RLock()


def run_job(job: Job, batch: Batch) -> Annotated:
    with one_at_a_time:
        return annotate_batch(ready_for(job).steps, batch)


def ready_for(job: Job) -> _Ready:
    with one_at_a_time:
        if job.lang not in _ready or _ready[job.lang].id != job.id:
            _ready[job.lang] = _set_up(job)
        return _ready[job.lang]


def _set_up(job: Job) -> _Ready:
    folder = tempfile.TemporaryDirectory(prefix="textmine-") if job.files else None
    here = _unpacked(job.files, Path(folder.name)) if folder else {}
    with collecting():  # A plugin that fails here is named below, if it is needed.
        host = Host([here.get(path, path) for path in job.plugins], json.loads(job.configured))
    for path in job.plugins:  # The driver calls a plugin's functions by its own path.
        if module := sys.modules.get(module_name(here.get(path, path).resolve())):
            sys.modules[module_name(path)] = module
    if missing := [name for name in job.stages if name not in host.stages]:
        causes = "".join(f"; plugin {p.name} failed: {p.error}" for p in host.plugins if p.error)
        raise PluginError(
            f"a worker lacks the stage {', '.join(missing)}{causes}",
            "install its plugin, and what that imports, on every worker",
        )
    options = {
        stage: {k: here.get(v, v) if isinstance(v, Path) else v for k, v in given.items()}
        for stage, given in job.settings.stages.items()
    }
    # A worker may have more plugins than the driver, and needs no builders.
    stages = [s for s in host.annotators if s.name in job.stages or "lang" in s.provides]
    steps = plan(stages, replace(job.settings, stages=options), host.language(job.lang), job.seed)
    for name, version in (pair for step in steps.annotators for pair in step.provenance.items()):
        if version != job.provenance.get(name, version):
            raise ModelError(
                f"a worker has another version of {name}: {version}, not {job.provenance[name]}",
                "install the same one everywhere and restart the workers",
            )
    if other := [s.stage.name for s in steps.annotators if s.key != job.stages[s.stage.name]]:
        raise PluginError(
            f"a worker has another version of the stage {', '.join(other)}",
            "install the same one everywhere and restart the workers; in the bot, /reload an edit",
        )
    return _Ready(job.id, host, steps, folder)


def _unpacked(files: Mapping[Path, bytes], folder: Path) -> dict[Path, Path]:
    """Where each of the driver's files is now. Neighbours stay neighbours."""
    here = {path: folder / Path(*path.resolve().parts[1:]) for path in files}
    for path, copy in here.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(files[path])
    return here
