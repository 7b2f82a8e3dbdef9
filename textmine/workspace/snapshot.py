"""A workspace's last finished build, as commands read it."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy, deepcopy
from functools import cached_property, partial
from threading import RLock
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from textmine.api import Corpus, Effect, is_title, progress, require
from textmine.artifacts import Duplicates, Index, Lexicon, Network, Portraits, Space, Tone
from textmine.artifacts.bridge import Bridge
from textmine.artifacts.crossing import Crossing
from textmine.errors import UsageError, WorkspaceError
from textmine.host import Host
from textmine.pipeline.corpus import StoredCorpus, open_base
from textmine.store.catalogue import Catalogue, no_document
from textmine.store.folder import Folder
from textmine.store.manifest import Manifest
from textmine.toolkit.arrays import Artifact
from textmine.toolkit.spelling import fold
from textmine.workspace.deriving import derive
from textmine.workspace.places import Places

Loaded = TypeVar("Loaded")
# Locks stay out of a snapshot, which can thus be copied. Each lasts while a thread has it.
_loading: "WeakValueDictionary[object, RLock]" = WeakValueDictionary()
_TITLE, _LONGEST_QUERY = 80, 1000
_LETTERS = re.compile(r"[^\W\d_]+")
# The tone of more tokens than this takes long to work out.
_QUICK_TOKENS = 1_000_000


class Snapshot:
    """What one manifest names. Each part is opened when first asked for, and kept."""

    def __init__(self, folder: Folder, host: Host, manifest: Manifest, named: bool) -> None:
        # Whether the user named the workspace, so that a mistyped path must not answer.
        self.named = named
        self.manifest = manifest
        self.languages = manifest.languages
        self._folder = folder
        self._host = host
        self._kept: dict[object, Any] = {}

    def keep(self, key: object, load: Callable[[], Loaded]) -> Loaded:
        """Load something once for as long as this build is the current one.

        Of the threads that want one thing, one loads it and the others wait.
        """
        if key not in self._kept:
            with _loading.setdefault((id(self), key), RLock()):
                if key not in self._kept:
                    self._kept[key] = load()
        return self._kept[key]

    def derived(
        self, make: Callable[[], Artifact], made_from: Iterable[tuple[str, str]], key: object
    ) -> Artifact:
        """What the function `make` gives, which is stored until a build outdates it.

        `made_from` has the language and name of each artifact that it rests on, and `key` is JSON
        data for all else. It is not stored if it is quick to make, or the caller may not write.
        """
        return derive(self._folder, self.manifest, make, made_from, key)

    def artifact(self, lang: str, name: str) -> Artifact:
        """A builder's artifact. It is empty where the builder had nothing to make, or never ran."""
        key = self.languages[lang].artifacts.get(name) if lang in self.languages else None
        return self.keep(key, lambda: self._folder.get(key)) if key else {}

    def needed(self, lang: str | None, name: str) -> Artifact:
        """An artifact that a command cannot do without. It fails if the builder never ran."""
        lang = self.language(lang)
        self.require(lang, name)
        return self.artifact(lang, name)

    def language(self, lang: str | None = None, among: Collection[str] = ()) -> str:
        """The language given, or else the only one that the workspace has, or of these."""
        among = [lang] if lang else among or self.languages
        if len(among) != 1:
            self.require()
            raise UsageError(
                f"the workspace has documents in {' and '.join(among) or 'no language'}",
                "name one with --lang" if among else "add some with `textmine build INPUT`",
            )
        return next(iter(among))

    def decisions(self, topic: str) -> Any:
        """What `Workspace.change` last stored on a topic, or None."""
        return deepcopy(self.manifest.decisions.get(topic))

    def lexicon(self, lang: str) -> Lexicon:
        """A language's terms, and its documents as sequences of them."""
        return Lexicon(self.artifact(lang, Lexicon.NAME))

    def index(self, lang: str) -> Index:
        """Where a language's words and terms stand. A workspace that has none gets it in memory."""

        def load() -> Index:
            self.require(lang)
            language = self._host.language(lang)
            artifact = self.artifact(lang, Index.NAME) or self._made_now(lang, Index.NAME)
            placed = language.base or self._has_vectors(lang)
            space = self.space(lang) if placed else Space(None, None, language.lemmas)
            return Index(artifact, language, space, partial(self.network, lang))

        return self.keep((Index, lang), load)

    def space(self, lang: str, which: str = "joined") -> Space:
        """A language's "joined" space, its "base" vectors, or its "corpus" alone."""
        return self.keep(("space", lang, which), lambda: self._space(lang, which))

    def _space(self, lang: str, which: str) -> Space:
        language = self._host.language(lang)
        base = open_base(self._folder, language, self.manifest.bases.get(lang))
        read = partial(self.artifact, lang)
        space = Space.open(read, base, which, language.name, language.lemmas)
        space.index = partial(self.index, lang)
        return space

    def crossing(self, source: str, target: str) -> Crossing | None:
        """The way from one language's words to another's, if a plugin has joined them."""

        def load() -> Crossing | None:
            given = (
                each.run(self, source, target) for each in self._host.table(Bridge.KIND).values()
            )
            languages, bridge = (
                map(self._host.language, (source, target)),
                next(filter(None, given), None),
            )
            made_from = [(target, Space.NAME)] * (target in self.languages)
            kept = partial(self.derived, made_from=made_from, key=(target, self.manifest.bases))
            return bridge and Crossing(next(languages), next(languages), self.space, bridge, kept)

        return None if source == target else self.keep((Crossing, source, target), load)

    def crossing_for(self, query: str, lang: str) -> Crossing | None:
        """The way into a language for a query that is in another.

        A word that no dictionary has is not worth fetching a language's vectors for.
        """
        languages = self._host.languages
        words = [word for word in _LETTERS.findall(query[:_LONGEST_QUERY]) if len(word) > 1]
        foreign = [word for word in words if not languages[lang].writes(word)]
        if not words or not (foreign or Bridge.JOINED in self.manifest.decisions):
            return None
        source = self.language_of(words)
        if source == lang and foreign == words:  # The documents may quote a word of it.
            source = max(languages, key=lambda code: sum(map(languages[code].writes, words)))
        if not (crossing := self.crossing(source, lang)):
            return None
        base = languages[source].base
        at_hand = not base or source in self.manifest.bases or base.find()
        listed = any(crossing.listed(word) for word in words if word.islower())
        if at_hand or listed:
            return crossing
        return self.keep((Crossing, source, lang, None), crossing.without_vectors)

    def needed_crossing(self, source: str, target: str) -> Crossing:
        """As `crossing`, but it fails where the languages are not joined."""
        if crossing := self.crossing(source, target):
            return crossing
        names = " and ".join(self._host.language(code).name for code in (source, target))
        raise WorkspaceError(
            f"{names} are not joined", "see `textmine vectors join --help`", private=False
        )

    def portraits(self, lang: str) -> Portraits:
        """A language's portraits. With no corpus in it, texts are set against general language."""
        if self.named:
            self.require()
        language, artifact = self._host.language(lang), self.artifact(lang, Portraits.NAME)
        placed = language.base or lang in self.languages or lang in self.manifest.bases
        space = self.space(lang) if placed else Space(None, None, language.lemmas)
        return Portraits.open(space, artifact, language.stop_words)

    def network(self, lang: str) -> Network | None:
        """A language's entities and their links, if its documents have any."""
        found = self.artifact(lang, Network.NAME)
        if found and Network.MENTIONS not in found:
            found = self.keep((Network, lang), partial(self._made_now, lang, Network.NAME))
        return Network(found) if found else None

    def tone(self, lang: str) -> Tone:
        """A language's tone, if a stage knows it. An older workspace gets it in memory."""

        def load() -> Artifact:
            stage = self._host.stages.get(Tone.NAME)
            if self.manifest.format > 2 or not stage or lang not in (stage.languages or [lang]):
                return {}
            if len(self.index(lang).types) > _QUICK_TOKENS:
                require(Effect.TAKES_LONG, "the tone, which `textmine build` would store,")
            return self._made_now(lang, Tone.NAME)

        return Tone(self.artifact(lang, Tone.NAME) or self.keep((Tone, lang), load))

    def _made_now(self, lang: str, stage: str) -> Artifact:
        """What an older version did not store."""
        corpus = self.corpus(lang)
        corpus.index = partial(self.index, lang)  # type: ignore[method-assign]
        with progress(f"making the {stage}, which `textmine build` would store"):
            return self._host.stages[stage].run(corpus)

    def duplicates(self, lang: str) -> Duplicates:
        """A language's documents that repeat an earlier one."""
        return Duplicates(self.artifact(lang, Duplicates.NAME))

    def language_of(self, words: Sequence[str]) -> str:
        """The language whose alphabet or whose corpus has the most of these words."""

        def fit(code: str) -> tuple[int, int, bool]:
            written = [self._host.languages[code].writes(word) for word in words]
            used = [self._uses(code, word) for word in words]
            return (
                sum(map(max, written, used)),
                sum(written) + 2 * sum(used),
                code in self.languages,
            )

        askable = [
            code
            for code, language in self._host.languages.items()
            if language.base or self._has_vectors(code)
        ]
        return max(askable, key=fit)

    def _has_vectors(self, lang: str) -> bool:
        return lang in self.manifest.bases or bool(self.artifact(lang, Space.NAME))

    def _uses(self, lang: str, word: str) -> bool:
        if not self._has_vectors(lang):
            return False
        # Only a word in the language's own letters is worth its guessing at a lemma.
        space, written = self.space(lang), self._host.languages[lang].writes(word)
        found = space.find(word) if written else space.exact(fold(word))
        # A language with no base of its own is only ever there because the user wants it.
        return found is not None and (found.row is not None or not self._host.languages[lang].base)

    @cached_property
    def report(self) -> Artifact:
        """What the last build changed, skipped and renamed."""
        return self._folder.get(self.manifest.report)

    def entries(self, lang: str | None = None) -> Catalogue:
        """The documents of a language, in the order of its artifacts' rows."""
        lang = self.language(lang)
        every = self.catalogue.without_fields()
        return self.keep(("entries", lang), lambda: every.take(every.where(lang.__eq__, "lang")))

    def corpus(self, lang: str | None = None, rows: Sequence[int] | None = None) -> Corpus:
        """The documents of a language with their layers, or those in these rows."""
        self.require(lang := self.language(lang))
        stored = (
            self.languages[lang].artifacts,
            self.manifest.bases.get(lang),
            self.manifest.decisions,
        )
        opened = partial(StoredCorpus, self._folder, self._host.language(lang))
        whole = self.keep((Corpus, lang), lambda: opened(self.entries(lang), *stored))
        return copy(whole) if rows is None else whole.take(rows)

    @cached_property
    def ids(self) -> Mapping[str, tuple[str, int]]:
        """Each document's language and row."""
        return Places(self.catalogue, {code: b.documents for code, b in self.languages.items()})

    def locate(self, id: str) -> tuple[str, int]:
        self.require()
        if id not in self.ids:
            raise no_document(id, self.ids)
        return self.ids[id]

    def titles(self, ids: Iterable[str]) -> list[str]:
        """What to call each of these documents in a list: its title, or else its first words."""
        places, found = [*map(self.locate, ids)], {}
        fields, first = self.catalogue.fields, 0
        column = next((fields[name] for name in fields if is_title(name)), None)
        for lang, language in self.languages.items():
            rows = [row for code, row in places if code == lang]
            for row, text in zip(rows, self.corpus(lang, rows).texts()):
                title = column and column.values[column.codes[first + row]]
                found[lang, row] = _heading(str(title or text))
            first += language.documents
        return [found[place] for place in places]

    def require(self, lang: str | None = None, name: str | None = None) -> None:
        """Fail unless a build has finished here: of this language, with this layer or artifact."""
        if not self.manifest.catalogue:
            raise WorkspaceError(
                f"there is no workspace at {self._folder.path}",
                "make one with `textmine build INPUT`, or name one with --workspace",
            )
        if lang and lang not in self.languages:
            raise WorkspaceError(
                f"the workspace has no {self._host.language(lang).name} documents",
                "add some with `textmine build INPUT`",
                private=False,
            )
        if lang and name and name not in self.languages[lang].stages:
            waiting = [
                s.name for s in self._host.stages.values() if s.optional and name in s.provides
            ]
            how = f"enable = {json.dumps(waiting)} in textmine.toml"
            how = how if waiting else "its plugin loaded and its stage not disabled"
            raise WorkspaceError(
                f'"{name}" has not been built',
                f"run `textmine build`, with {how}",
                private=False,
            )

    def verify(self, thorough: bool = True) -> None:
        """Fail if a stored byte has changed. Unless `thorough`, only touched files are read."""
        # A folder of its own, as this one may be in the middle of a build.
        Folder(self._folder.path).verify(self.manifest, thorough)

    @cached_property
    def catalogue(self) -> Catalogue:
        """The documents that commands see, one language after another."""
        every = self._folder.catalogue(self.manifest.catalogue)
        held = [every.held(code) for code in self.languages]
        rows = (np.flatnonzero(mask) for mask in held)
        return every.take(held[0] if len(held) == 1 else np.concatenate([every.was[:0], *rows]))


def _heading(text: str) -> str:
    """The first paragraph, or as many of the first words as fit a line."""
    opening = text.lstrip()[: 10 * _TITLE]
    first = opening.partition("\n\n")[0].split()
    line = " ".join(first if len(first) > 2 else opening.split())
    return line if len(line) <= _TITLE else line[:_TITLE].rsplit(" ", 1)[0][: _TITLE - 1] + "…"
