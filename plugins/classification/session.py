"""`label --next`: the documents to label, and the answers to them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import not_
from pathlib import Path
from threading import Lock

import numpy as np

from textmine.api import VIEW_ONLY, KeyedTurn, Say, Selection, Table, View, Workspace, language_data
from textmine.artifacts.fields import label_of, labels_in
from textmine.toolkit.postponed import postpone
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import shortened

from . import journal
from .choosing import Chooser
from .class_names import classes_in
from .corpus_features import FEATURES
from .target import Target

_KEYS, _SHOWN, _LISTED = "1234567890", 1_200, 100
_LONGEST_TEXT = 10_000
# Up to so many documents, storing an answer takes no longer than a turn may.
_STORED_AT_ONCE = 300
# The lines that keys stand for, on a Latin keyboard and on a Russian one.
_LETTERS = {" ": "s", **dict(zip("nsuqтыгй", ["n ", "s", "u", "q"] * 2))}


@dataclass(frozen=True)
class Offered:
    """`predicted` is the likeliest class, once there are two. A long `text` is cut short."""

    id: str
    text: str
    predicted: str | None


@dataclass(frozen=True)
class ToLabel(KeyedTurn):
    """The `documents` to label, the best first. `choices` has the class of each number key.

    `classes` counts the labelled documents, and `labelled` the answers so far.
    """

    documents: list[Offered]
    choices: dict[str, str]
    classes: dict[str, int]
    labelled: int
    event: str = field(metadata=VIEW_ONLY, repr=False)
    prompt: str = field(metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        if self.event:
            yield Say(self.event, "quiet")
        if self.documents and not self.move:
            lines = (shortened(" ".join(d.text.split()), _LISTED) for d in self.documents)
            yield Table([(d.id, d.predicted or "", line) for d, line in zip(self.documents, lines)])
            yield Say("give each its class with `textmine label ID CLASS`", "quiet")
        elif self.documents:
            first = self.documents[0]
            yield Say(first.id, "title")
            yield Say(shortened(first.text.strip(), _SHOWN))
            if self.choices:
                keyed = (f"[{key}] {name}" for key, name in self.choices.items())
                yield Say("  ".join(keyed), "title")
            yield Say(self.prompt, "quiet")


def _keyed(classes: list[str]) -> dict[str, str]:
    """A class whose name is a digit, as a rating's is, has that key."""
    free = (key for key in _KEYS if key not in classes)
    return dict(sorted((name if name in [*_KEYS] else next(free), name) for name in classes))


class Session:
    """Learns from each answer in memory. The workspace gets the answers when they are saved."""

    def __init__(
        self, workspace: Workspace, selection: Selection, speech: str | None, top: int, seed: int
    ) -> None:
        self._workspace, self._top, self._seed = workspace, top, seed
        says = Path(__file__).with_name(f"says.{speech}.toml")
        self._words = language_data(says if says.exists() else says.with_name("says.en.toml"))[
            "labelling"
        ]
        entries = workspace.built.entries

        def waiting(lang: str) -> set[str]:
            chosen = entries(lang).take(selection.mask(lang))
            return set(chosen.take(chosen.where(not_, "label")).cells("id"))

        among = {code: waiting(code) for code in selection.languages}
        self.lang = max(
            among, key=lambda code: (bool(among[code]), code == speech, len(among[code]))
        )
        self._among, self._deferred = among[self.lang], False
        # Each answer's id and label, in order. A skipped document has no label.
        self._answers: list[tuple[str, str | None]] = []
        self._classes = list(workspace.built.languages[self.lang].labels)
        self._shown: ToLabel | None = None
        self._saving = Lock()
        self._open()

    def _open(self) -> None:
        """Start from the workspace as it is now."""
        target, lang, unsaved = Target(self._workspace), self.lang, journal.noted(self._workspace)
        # The build that it reads, and the last one that differs from that only by its answers.
        self._built = self._latest = built = self._workspace.built
        waiting = self._among.difference(id for id, _ in self._answers)
        offered = np.array([*map(waiting.__contains__, target.ids(lang))])
        offered[built.duplicates(lang).repeats] = False
        # Saving deletes the model's files, which stay readable if they are open.
        model, labels = dict(built.artifact(lang, "classifier")), built.corpus(lang).labels
        self._chooser = Chooser(target.features(lang), labels, model, offered, self._seed)
        # The answers that this build lacks.
        self._since = {
            id: label
            for id, label in unsaved.items()
            if (row := self._row(id)) >= 0 and not labels[row]
        }
        for id, label in self._since.items():
            self._chooser.answer(self._row(id), label)

    def _row(self, id: str) -> int:
        lang, row = self._built.ids.get(id, (None, -1))
        return row if lang == self.lang else -1

    def turn(self, event: str = "", again: str | None = None) -> ToLabel:
        """The next documents, or one that is asked about `again`."""
        rows = self._chooser.next(self._top)
        if again and (row := self._row(again)) >= 0:
            rows = [row, *(other for other in rows if other != row)][: self._top]
        if not rows:
            return self._end("\n".join(filter(None, [event, self._words["done"]])))
        entries, texts = self._built.entries(self.lang), self._built.corpus(self.lang, rows).texts()
        ranked = [*map(self._chooser.likeliest, rows)]
        documents = [
            Offered(entries[row].id, text[:_LONGEST_TEXT], likely[0] if len(likely) > 1 else None)
            for row, text, likely in zip(rows, texts, ranked)
        ]
        # A key keeps its class for as long as there are keys enough.
        choices = self._classes
        if len(choices) > len(_KEYS):
            choices = [*dict.fromkeys([*ranked[0], *choices])][: len(_KEYS)]
        prompt = self._words["prompt" if choices else "first_prompt"]
        self._shown = self._turn(documents, _keyed(choices), event, prompt)
        return self._shown

    def _turn(
        self, documents: list[Offered], choices: dict[str, str], event: str, prompt: str
    ) -> ToLabel:
        classes = Counter(self._built.languages[self.lang].labels)
        classes.update(name for label in self._since.values() for name in labels_in(label))
        keys = {**_LETTERS, **{key: key for key in choices}}
        count = sum(bool(label) for _, label in self._answers)
        turn = self._move if documents else None, keys, self._defer, self._end
        return ToLabel(*turn, documents, choices, dict(classes), count, event, prompt)

    def _move(self, line: str) -> ToLabel | None:
        """A line that is no answer is another question, which must see the answers so far."""
        assert self._shown
        said, id = fold(line).strip(" .!"), self._shown.documents[0].id
        if re.fullmatch(self._words["stop"], said):
            return self._end()
        undoing = re.fullmatch(self._words["undo"], said)
        names = None if undoing else self._named(line, self._shown.choices)
        if names is None and not undoing:
            self._save()
            return None
        if names is None and not self._answers:
            return self.turn(self._words["no_answer"], id)
        if names is not None and not all(names):
            return self.turn(self._words["no_key"], id)
        id, label = (id, label_of(names)) if names is not None else self._answers[-1]
        # Only the stored workspace can forget an answer that it was opened with.
        stored = bool(undoing and label and id not in self._since)
        if label:
            self._record(id, None if undoing else label, stored)
        if undoing:
            self._answers.pop()
        else:
            self._answers.append((id, label))
            self._classes += [name for name in labels_in(label) if name not in self._classes]
        if stored or self._workspace.built is not self._latest:
            self._open()
        elif undoing:
            self._chooser.reopen(self._row(id))
        else:
            self._chooser.answer(self._row(id), label)
        if undoing:
            self._forget(labels_in(label))
        event = "undone" if undoing else "answered" if label else "skipped"
        return self.turn(self._words[event].format(id=id, label=label), id if undoing else None)

    def _named(self, line: str, keyed: dict[str, str]) -> list[str] | None:
        """The classes that an answer gives: none for a skip, and "" for a number that has none."""
        said, known = fold(line).strip(" .!"), {fold(name): name for name in self._classes}
        if re.fullmatch(r"\d([ ,;]+\d)*", said):
            return [keyed.get(key, "") for key in re.findall(r"\d", said)]
        if re.fullmatch(self._words["skip"], said):
            return []
        if match := re.fullmatch(rf"(?i)(?:{self._words['name']})(.*)", line):
            names = classes_in(match[1], self._classes)
            return [known.get(fold(name)) or keyed.get(name, name) for name in names] or [""]
        return [known[said]] if said in known else None

    def _forget(self, names: list[str]) -> None:
        """A class whose only answer is taken back may have been a slip."""
        stored = self._built.languages[self.lang].labels
        used = {name for _, label in self._answers for name in labels_in(label)}
        self._classes = [n for n in self._classes if n not in names or n in used or n in stored]

    def _record(self, id: str, label: str | None, at_once: bool) -> None:
        journal.note(self._workspace, id, label)
        self._since[id] = label
        small = self._built.languages[self.lang].documents <= _STORED_AT_ONCE
        if at_once or (small and not self._deferred):
            self._save()
        elif not self._deferred:
            postpone(self._workspace.path.absolute(), self._save_alone)

    def _defer(self) -> None:
        self._deferred = True

    def _save_alone(self) -> None:
        """No worker can start while the process ends."""
        self._save(workers=1)

    def _save(self, workers: int | None = None) -> None:
        with self._saving:
            before = self._workspace.built
            if not journal.store(self._workspace, workers):
                return
            after = self._workspace.built
            features = {b.languages[self.lang].artifacts.get(FEATURES) for b in (before, after)}
            alone = after.manifest.number == before.manifest.number + 1
            if before is self._latest and alone and len(features) == 1:
                self._latest = after

    def _end(self, event: str = "") -> ToLabel:
        self._save()
        count = sum(bool(label) for _, label in self._answers)
        saved = self._words["saved"].format(count=count) * bool(count)
        return self._turn([], {}, "\n".join(filter(None, [event, saved])), "")
