"""A workspace: the commands, and what they use to read and change it."""

import json
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textmine.api import Artifact, Command, Document, Extension, Language, Selection, Source
from textmine.host import Host, Plugin
from textmine.host.third_party import forget_modules
from textmine.output.effects import OWNER, Call, Effect, acting_for, require, running
from textmine.pipeline.settings import configured_languages, read_settings
from textmine.store.folder import SETTINGS, BusyError, Folder
from textmine.store.manifest import Manifest
from textmine.store.objects import DamagedError, to_json
from textmine.toolkit.postponed import settle
from textmine.toolkit.threads import cores
from textmine.workspace.aside import Made, aside
from textmine.workspace.calls import bind, prepare
from textmine.workspace.guards import admitted
from textmine.workspace.methods import Methods
from textmine.workspace.selecting import everything, on_selection
from textmine.workspace.snapshot import Snapshot
from textmine.workspace.uploads import erasing_uploads

# A question needs none of the pipeline, so the methods that do import it themselves.
if TYPE_CHECKING:
    from textmine.pipeline.chain import Chain

DEFAULT_PATH = "textmine-workspace"
_TURN_SECONDS = 20
# They are kept apart from the workspaces, which can thus be copied.
_opening = threading.RLock()
_turns: "dict[Path, threading.RLock]" = {}


class Workspace(Methods):
    """A folder of built documents. Every command is a method: `workspace.similar("river")`.

    Until something is built, word commands answer from the base vectors.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, plugins: Sequence[object] = ()
    ) -> None:
        self.named = path is not None
        self.path = Path(DEFAULT_PATH if path is None else path).expanduser()
        self._folder = Folder(self.path.absolute())
        self.host = Host(plugins, configured_languages(self.file(SETTINGS)))
        self._built: Snapshot | None = None
        self._stamp: bytes | None = None

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    @property
    def built(self) -> Snapshot:
        """The last finished build, whichever process made it."""
        return self._snapshot()

    def _snapshot(self, mending: bool = False) -> Snapshot:
        with _opening:
            stamp = self._folder.stamp()
            if self._built and stamp and stamp == self._stamp:
                return self._built
            # A first build writes its catalogue before its manifest, which would look like damage.
            was_empty = self._stamp == b"" and self._built and not self._built.manifest.catalogue
            if self._built and was_empty and not stamp and self._folder.scratch.exists():
                return self._built
            try:
                manifest, self._stamp = self._folder.manifest() or Manifest(), stamp or b""
            except DamagedError:
                if not mending:
                    raise
                manifest, self._stamp = Manifest(), None
            if self._built is None or self._built.manifest != manifest:
                self._built = Snapshot(self._folder, self.host, manifest, self.named)
            return self._built

    def reload(self) -> None:
        """Load the plugins and the settings again."""
        with _opening:
            forget_modules()
            host = Host(self.host.given, configured_languages(self.file(SETTINGS)))
            _ = host.plugins  # Other threads must not meet them half loaded.
            self.host, self._built = host, None

    def open(self, path: str | os.PathLike[str]) -> "Workspace":
        """Another workspace, with the same plugins."""
        return Workspace(path, self.host.given)

    @property
    def languages(self) -> Mapping[str, Language]:
        """Every language that a plugin provides. `built.languages` has those with documents."""
        return self.host.languages

    @property
    def commands(self) -> Mapping[str, Command]:
        return self.host.commands

    @property
    def plugins(self) -> Sequence[Plugin]:
        return self.host.plugins

    def language(self, code: str) -> Language:
        return self.host.language(code)

    def command(self, name: str) -> Command:
        return self.host.command(name)

    def extension(self, kind: str, name: str) -> Extension:
        return self.host.extension(kind, name)

    def extensions(self, kind: str) -> Mapping[str, Extension]:
        return self.host.table(kind)

    def exists(self) -> bool:
        """Whether something has been built here, even if it is now damaged."""
        return bool(self._snapshot(mending=True).manifest.catalogue or self._folder.catalogues())

    def run(self, name: str, /, *arguments: Any, **options: Any) -> Any:
        """Call a command by name. One that answers for each document returns a list."""
        result = self.call(self.host.command(name), arguments, options)
        return list(result) if isinstance(result, Iterator) else result

    def call(
        self,
        command: Command,
        arguments: Sequence[Any],
        options: Mapping[str, Any],
        bot_lang: str | None = None,
    ) -> Any:
        """A command's result as it gives it, which may be an iterator."""
        settle(self.path.absolute())
        given = bind(command, arguments, options)
        call = admitted(command, given, self._folder, self.host)
        changes = Effect.CHANGES_WORKSPACE in call.effects
        with running(call), turn_to_change(self) if changes else nullcontext():
            result = self._answer(command, given, bot_lang)
        return _streamed(result, call) if isinstance(result, Iterator) else result

    def _answer(self, command: Command, given: Mapping[str, Any], bot_lang: str | None) -> Any:
        if "lang" in given:
            self.host.language(given["lang"])
        supplied = {
            "workspace": self,
            "bot_lang": bot_lang,
            "which_space": given.get("space", "joined"),
        }
        keywords = {name: supplied[name] for name in supplied if name in command.takes}
        while True:
            built = self._snapshot(mending=Effect.CHANGES_WORKSPACE in command.effects)
            try:
                ready = prepare(command, given, built, bot_lang) | keywords
                if not command.selects:
                    return command.run(**ready)
                return on_selection(
                    command, ready, everything(self, built, given.get("lang")), given
                )
            except DamagedError:
                if self.built is built:  # Otherwise a new build has deleted what was being read.
                    raise
            except (LookupError, ValueError, TypeError):
                if self.built is built:
                    built.verify()  # Damage would be the true cause.
                raise

    def select(self, *where: str | Mapping[str, Any], lang: str | None = None) -> Selection:
        """The documents that meet these conditions, as `--where` takes them."""
        return everything(self, self.built, lang).where(*where)

    def aside(
        self, function: Callable[..., Made], *arguments: Any, workers: int | None = None
    ) -> AbstractContextManager[Callable[[], Made]]:
        """Starts `function(workspace, *arguments)` in another process. Yields what waits for it.

        The function stands at the top of its module. With one core, or if that process fails, it
        is called here when its result is wanted.
        """
        return aside(self, function, arguments, workers)

    def file(self, name: str) -> Path:
        """Where a file that users keep in the workspace is, whether or not it exists."""
        return self._folder.inside(name)

    def keyed_vectors(self, lang: str | None = None, space: str = "joined") -> Any:
        """A language's vectors as gensim's `KeyedVectors`."""
        return self.built.space(lang or self.built.language_of([]), space).to_gensim()

    def chain(self, builders: bool = True) -> "Chain":
        """The stages as this workspace's settings arrange them."""
        from textmine.pipeline.chain import Chain

        settings = self.file(SETTINGS), self.host.stages, self._folder.installed_stages()
        return Chain(self.host, read_settings(*settings), builders=builders)

    def documents(self, source: Source) -> Iterator[Document]:
        """An input's documents with no language and no layers. This loads no model."""
        from textmine.ingest.inputs import documents, read

        items = documents(read(source, self.host.readers, self.host.writer_of))
        return (Document(item.id, item.text, label=item.label) for item in items)

    def analyse(
        self, source: Source, lang: str | None = None, workers: int | None = None
    ) -> Iterator[Document]:
        """Annotate an input without storing it. A blank or foreign document has no layers."""
        from textmine.ingest.inputs import documents, read
        from textmine.pipeline.streaming import annotated

        # A typed text needs no reader's plugin.
        readers = self.host.readers if source.inputs or source.format or source.lines else {}
        return annotated(
            documents(read(source, readers, self.host.writer_of)),
            self.chain(builders=False),
            lang,
            cores(workers) if source.inputs else 1,
        )

    def change(
        self,
        add: Source | None = None,
        remove: Sequence[str] = (),
        *,
        labels: Mapping[str, str | None] | None = None,
        bases: Mapping[str, Artifact | None] | None = None,
        decisions: Mapping[str, Any] | None = None,
        lang: str | None = None,
        workers: int | None = None,
        seed: int | None = None,
        retrain: bool = False,
        prune: bool = False,
        scheduler: str | None = None,
    ) -> None:
        """Add, remove and label documents, and rebuild what that makes stale.

        `labels` maps ids to the user's own labels, which no later build overrides. `bases` maps
        languages to vectors that take the place of their base vectors, or to None to undo that.
        `decisions` maps topics to what the user has decided, as JSON data, or to None to forget it.
        With `retrain`, no builder goes on from its previous artifact. With `prune`, what the
        added inputs no longer hold is removed. `scheduler` is the address of a cluster.
        """
        from textmine.pipeline.update import Edit, update

        require(Effect.CHANGES_WORKSPACE | (Effect.CONNECTS if scheduler else Effect.NONE))
        if add and not all(isinstance(item, Mapping) for item in add.inputs):
            require(Effect.READS_FILES)
        decided = json.loads(to_json(dict(decisions or {})))  # As the next process will read them.
        edit = Edit(add, remove, labels or {}, bases or {}, decided, lang, retrain, prune)
        # Whoever asked, damage is mended from the documents' own files.
        with turn_to_change(self), acting_for(OWNER), erasing_uploads(self._folder, set(remove)):
            update(self._folder, self.host, edit, cores(workers), seed, scheduler)


@contextmanager
def turn_to_change(workspace: Workspace) -> Iterator[None]:
    """The threads of one process wait a while for each other, where another process is refused."""
    turn = _turns.setdefault(workspace.path.absolute(), threading.RLock())
    if not turn.acquire(timeout=_TURN_SECONDS):
        raise BusyError("a build is under way", "wait for it to finish; questions still work")
    try:
        yield
    finally:
        turn.release()


def _streamed(results: Iterator[Any], call: Call) -> Iterator[Any]:
    """A command that yields does its work while it is read."""
    done = object()
    while True:
        with running(call):
            result = next(results, done)
        if result is done:
            return
        yield result
