"""Classifying a selection of the workspace's documents, and the field `predicted`."""

from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import blake2b

import numpy as np

from textmine.api import Artifact, Document, Effect, Selection, Workspace, document_field, require
from textmine.artifacts import Tone
from textmine.toolkit.models import Derived

from .model import Prediction
from .naming import NamedClasses
from .stored import Classifier
from .target import QUICK_DOCUMENTS, Target
from .third_party import ThirdPartyClassifier
from .tones import ToneClasses, tone_of, tones_named


@document_field
def predicted(workspace: Workspace, lang: str) -> list[str | list[str] | None] | None:
    """The class that `classify --stored` gives, or its classes where labels are several."""
    target = Target(workspace)
    if (lender := target.lender(lang)) is None:
        return None
    model = target.model(lender)
    labels, several = model["labels"], len(model["calibration"]) > 1
    if lender != lang:
        answers = _borrowed(target, lang, lender)["labels"]
        return [names if several else names[0] for names in answers] or None
    packed = model["predicted"]
    sets, places = np.unique(packed.view(f"V{packed.shape[1]}"), return_inverse=True)
    sets = sets.view(np.uint8).reshape(len(sets), -1)
    named = ([labels[c] for c in np.flatnonzero(bits)] for bits in np.unpackbits(sets, axis=1))
    values = [(names if several else names[0]) if names else None for names in named]
    return [values[place] for place in places.ravel().tolist()]


def _borrowed(target: Target, lang: str, lender: str) -> Artifact:
    """Another language's classes for each document. A large corpus's are kept in the cache."""
    built = target.workspace.built
    size = built.languages[lang].documents

    def classified() -> Artifact:
        crossed = target.serving(lang) if built.portraits(lang).documents else None
        return {"labels": [p.labels for p in crossed.of_rows(np.arange(size))] if crossed else []}

    if size <= QUICK_DOCUMENTS:
        return classified()
    sources = [built.languages[code].artifacts for code in (lang, lender)], built.manifest.decisions
    key = blake2b(repr(sources).encode(), digest_size=12).hexdigest()
    kept = Derived(f"predicted-{key}", "classes from another language's labels", classified)
    if not kept.find():
        require(Effect.TAKES_LONG, "classifying so many documents across languages")
    return kept.load()


def named_classes(
    workspace: Workspace, lang: str, names: dict[str, str], texts: Sequence[Document] = ()
) -> NamedClasses | ToneClasses:
    """For these texts, or else for the workspace's own."""
    if signs := tones_named(names):
        stored = workspace.built.artifact(lang, Tone.NAME)
        if tone_of(workspace, texts[:1]) is not None if texts else stored:
            return ToneClasses(workspace, lang, [*names], signs)
    return NamedClasses(workspace, lang, names, texts)


def learners(
    target: Target, third_party: str | None, selection: Selection
) -> Iterator[tuple[str, Classifier | ThirdPartyClassifier]]:
    """Each of the selection's languages that can be classified, with its classifier."""
    built, models = target.workspace.built, {} if third_party else target.models()
    for code in selection.languages:
        if third_party:
            opened = partial(ThirdPartyClassifier, target, third_party, code)
            yield code, built.keep((target, third_party, code), opened)
        elif code in models:
            yield code, target.classifier(code)


def stored_predictions(
    target: Target,
    third_party: str | None,
    names: dict[str, str],
    selection: Selection,
    unlabelled: bool,
) -> Iterator[Prediction]:
    workspace, built = target.workspace, target.workspace.built
    built.require()
    named = (
        (code, built.keep((code, *names.items()), partial(named_classes, workspace, code, names)))
        for code in selection.languages
        if built.portraits(code).documents
    )
    served = ((code, target.serving(code)) for code in selection.languages)
    if not (names or third_party):
        target.models()  # It fails where nothing has been learnt.
    for code, model in (
        named if names else learners(target, third_party, selection) if third_party else served
    ):
        if model is None or not built.portraits(code).documents:
            continue
        rows = selection.rows(code)
        if unlabelled:
            rows = rows[~np.array([*map(bool, target.corpus(code).labels)])[rows]]
        yield from model.of_rows(rows)
