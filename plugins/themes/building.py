"""The stage that finds the corpus's themes, with the user's decisions, and the field `theme`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from textmine.api import (
    Artifact,
    Corpus,
    Effect,
    Snapshot,
    Workspace,
    builder,
    decided,
    document_field,
    progress,
    require,
)

from .finding import UNPLACED, Finder, Theme, Themes
from .joining import as_kept, joined
from .naming import checksum, checksums_of, names_of, with_fresh_names

TOPIC = "themes"
# Once this share of the documents has come or gone, the themes are sought anew.
_DRIFT = 0.05
QUICK_DOCUMENTS, _QUICK_WORDS = 20_000, 2_000_000


@builder(provides=TOPIC, requires=("terms", "portraits", decided(TOPIC)), edits=True)
def themes(corpus: Corpus, *, seed: int = 0) -> Artifact:
    """Group the documents into named themes, and leave the odd ones out."""
    if not corpus.artifact("portraits"):
        return {}
    return _made(corpus, seed).pack()


@document_field
def theme(workspace: Workspace, lang: str) -> list[str | None] | None:
    """The name of a document's theme, as `clusters` shows it."""
    if not (found := themes_of(workspace.built, lang)):
        return None
    return np.array([*found.names, None], object)[found.codes].tolist()


def themes_of(built: Snapshot, lang: str) -> Themes | None:
    """A language's themes, under the names that they share with those of other languages."""

    def every() -> dict[str, Themes]:
        found = {code: own for code in built.languages if (own := _own(built, code))}
        return joined(built, as_kept(found, built.decisions(TOPIC) or {}))

    return built.keep(Themes, every).get(lang)


def _own(built: Snapshot, lang: str) -> Themes | None:
    """A workspace that has not stored them gets them in memory."""

    def load() -> Themes | None:
        if packed := built.artifact(lang, TOPIC):
            return Themes.unpack(packed)
        if not built.artifact(lang, "portraits"):
            return None
        if (words := built.index(lang).words).sum() > _QUICK_WORDS or len(words) > QUICK_DOCUMENTS:
            require(Effect.TAKES_LONG, "finding the themes")
        with progress("finding the themes, which `textmine build` would store"):
            return _made(built.corpus(lang), built.manifest.seed)

    return built.keep((Themes, lang), load)


def decide(workspace: Workspace, changed: Mapping[str, Sequence[Theme]]) -> None:
    """Store all the themes of these languages, so that a change to one moves no other."""
    built = workspace.built
    decisions = built.decisions(TOPIC) or {}
    for lang, kept in changed.items():
        listed = [
            {
                "name": theme.name if theme.typed else checksums_of(theme.name),
                "examples": [*_digests(built.corpus(lang, theme.examples.tolist()))],
                "path": theme.path,
                "decided": theme.decided,
            }
            for theme in kept
        ]
        size = built.languages[lang].documents
        decisions = {**decisions, lang: {"documents": size, "themes": listed}}
    workspace.change(decisions={TOPIC: decisions})


def _made(corpus: Corpus, seed: int) -> Themes:
    known, documents, lost, past = list[Theme](), 0, 0.0, None
    if corpus.addition() is not None and (packed := corpus.previous(TOPIC)):
        lexicon, terms = corpus.lexicon(), None
        if lexicon.grew_from(corpus.before) and (then := corpus.previous("portraits")):
            terms = corpus.portraits().next_numbers(then, lexicon.next_rows)
        past = Themes.unpack(packed).taken(corpus.origins, terms)
        if len(corpus.removal()):
            past = replace(past, themes=with_fresh_names(corpus, past.themes))
        known, documents = past.themes, past.documents
    elif decision := (corpus.decisions(TOPIC) or {}).get(corpus.language.code):
        known, documents = _recalled(corpus, decision["themes"]), decision["documents"]
        had = sum(len(theme["examples"]) for theme in decision["themes"])
        lost = 1 - sum(len(theme.examples) for theme in known) / had
    lasting = max(lost, abs(len(corpus) - documents) / len(corpus)) <= _DRIFT
    if lasting and past and UNPLACED not in past.codes:
        return past
    finder = Finder(corpus, np.arange(len(corpus)), seed)
    if lasting:
        return finder.assign(known, documents, past)
    own = [theme for theme in known if theme.decided]
    return finder.assign([*own, *finder.find(own)], len(corpus))


def _recalled(corpus: Corpus, listed: list[dict[str, Any]]) -> list[Theme]:
    """Those that still have examples."""
    rows, found, made = dict[str, int](), list[Theme](), dict[tuple[str, ...], list[int]]()
    for row, digest in enumerate(_digests(corpus)):
        rows.setdefault(digest, row)
    for theme in listed:
        if examples := [rows[digest] for digest in theme["examples"] if digest in rows]:
            name, path, own = theme["name"], (*theme["path"],), theme["decided"]
            if isinstance(name, list):
                made.setdefault(tuple(name), []).append(len(found))
            found.append(Theme(str(name), np.array(examples), path, own, own and type(name) is str))
    groups = [np.concatenate([found[place].examples for place in same]) for same in made.values()]
    typed = [theme for theme in found if theme.typed]
    for same, name in zip(
        made.values(), names_of(corpus, corpus.portraits(), groups, typed, [*made])
    ):
        for place in same:
            found[place] = replace(found[place], name=name)
    return found


def _digests(corpus: Corpus) -> Iterator[str]:
    """Examples are known by their text, which outlasts rows, ids and vectors."""
    return map(checksum, corpus.texts())
