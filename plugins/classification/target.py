"""What a classifier learns: the documents' labels, or the values of any other field."""

from dataclasses import dataclass
from functools import partial

from textmine.api import Artifact, Corpus, TextmineError, UsageError, Workspace, progress

from .training import MOST_CLASSES, classifier


@dataclass(frozen=True)
class Target:
    """The labels' model is stored. A `field`'s is learnt when it is first asked for."""

    workspace: Workspace
    field: str | None = None

    def corpus(self, lang: str) -> Corpus:
        """A language's documents, labelled with their classes."""
        corpus = self.workspace.built.corpus(lang)
        if self.field:
            corpus.labels = self.workspace.built.keep((self, lang), partial(self._values, lang))
        return corpus

    def languages(self) -> list[str]:
        """Those that have two classes to learn from."""
        built = self.workspace.built
        built.require()
        classes = {
            code: set(self.corpus(code).labels) - {None} if self.field else language.labels
            for code, language in built.languages.items()
        }
        if langs := [code for code in classes if len(classes[code]) > 1]:
            return langs
        raise TextmineError(
            "no language has two classes to learn from",
            "name another field" if self.field else "build labelled documents",
        )

    def models(self) -> dict[str, Artifact]:
        """The model of each language that has one."""
        built = self.workspace.built
        built.require()
        if self.field:
            found = built.keep(self, lambda: {c: self._learnt(c) for c in self.languages()})
        else:
            found = {code: built.artifact(code, "classifier") for code in built.languages}
        if models := {code: model for code, model in found.items() if "labels" in model}:
            return models
        raise TextmineError(
            f"the workspace has no classifier: that takes from 2 to {MOST_CLASSES} classes in one"
            " language",
            "name a field with --label-field, or classes with --labels sport,politics;"
            " or build records that have a label field, or class folders with --label-folders",
        )

    def _learnt(self, lang: str) -> Artifact:
        steps = self.workspace.chain().plans[lang].builders
        options = next((step.options for step in steps if step.stage.name == classifier.name), {})
        with progress(f"learning {self.field}"):
            return classifier.run(self.corpus(lang), **options) or {}

    def _values(self, lang: str) -> list[str | None]:
        fields = self.workspace.select().fields
        field = fields[str(self.field)]
        if field.kind == "list":
            raise UsageError(f"{field.name} holds lists", "a document can be in one class only")
        if len(field.values) > MOST_CLASSES:
            raise UsageError(
                f"{field.name} has {len(field.values):,} values, and a classifier takes"
                f" {MOST_CLASSES} classes",
                "name another field",
            )
        values = field.column(fields.size)[fields.spans[lang]]
        return [None if value is None else str(value) for value in values]
