"""What a classifier learns: the documents' labels, or the values of any other field."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from textmine.api import (
    Artifact,
    Corpus,
    Effect,
    TextmineError,
    UsageError,
    Workspace,
    notice,
    progress,
    require,
)
from textmine.artifacts import Portraits
from textmine.artifacts.fields import label_of, labels_in

from .corpus_features import FEATURES, Features, features_of
from .crossing import CrossedClassifier
from .examples import Examples
from .stored import Classifier
from .tones import tone_of
from .training import MOST_CLASSES, classifier, trained

QUICK_DOCUMENTS = 2_000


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

    def ids(self, lang: str) -> list[str]:
        return self.workspace.built.entries(lang).cells("id")

    def languages(self) -> list[str]:
        """Those that have two classes to learn from."""
        built = self.workspace.built
        built.require()
        classes = {
            code: {name for label in set(self.corpus(code).labels) for name in labels_in(label)}
            if self.field
            else language.labels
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
        langs = self.languages() if self.field else built.languages
        if models := {code: model for code in langs if "labels" in (model := self.model(code))}:
            return models
        raise TextmineError(
            f"the workspace has no classifier: that takes from 2 to {MOST_CLASSES} classes in one"
            " language",
            "name a field with --label-field, or classes with --labels sport,politics;"
            " or give labels by `label --next`, a label field, or folders with --label-folders",
        )

    def model(self, lang: str) -> Artifact:
        """A workspace from before features were stored has its model learnt again."""
        built = self.workspace.built
        stored = built.artifact(lang, classifier.name)
        if self.field or ("labels" in stored and "answering" not in stored):
            if built.languages[lang].documents > QUICK_DOCUMENTS:
                require(Effect.TAKES_LONG, "learning the classifier again")
            return built.keep((trained, self, lang), partial(self._learnt, lang))
        return stored

    def classifier(self, lang: str) -> Classifier:
        def opened() -> Classifier:
            model, built = self.model(lang), self.workspace.built
            own = Features(partial(built.portraits, lang), model) if "originals" in model else None
            tone = partial(tone_of, self.workspace)
            return Classifier(own or self.features(lang), model, partial(self.ids, lang), tone)

        return self.workspace.built.keep((Classifier, self, lang), opened)

    def lender(self, lang: str) -> str | None:
        """The language whose model classifies this one's texts.

        That is itself, unless it has no model, or another's knows all its classes and more.
        """
        built = self.workspace.built
        langs = self.languages() if self.field else built.languages
        models = {code: model for code in langs if "labels" in (model := self.model(code))}
        own = set(models[lang]["labels"]) if lang in models else set()
        others = (code for code in models if own < {*models[code]["labels"]})
        joined = [code for code in others if built.crossing(lang, code)]
        largest = max(joined, key=lambda code: sum(models[code]["sizes"]), default=None)
        return largest or (lang if own else None)

    def serving(self, lang: str) -> Classifier | CrossedClassifier | None:
        """The `lender`'s classifier, made ready for this language's texts."""
        if (lender := self.lender(lang)) is None or lender == lang:
            return self.classifier(lang) if lender else None
        opened = partial(CrossedClassifier, self.workspace, lang, lender, self.classifier(lender))
        crossed = self.workspace.built.keep((CrossedClassifier, self, lang), opened)
        notice(crossed.note)
        return crossed

    def features(self, lang: str) -> Features:
        """Until the language has a label, they are made when they are first asked for."""
        built = self.workspace.built

        def made() -> Artifact:
            if not built.portraits(lang).documents:
                raise TextmineError(
                    f"the documents in {lang} have no terms", "see `textmine status`"
                )
            with progress("reading the documents' features"):
                return features_of(built.corpus(lang), built.manifest.seed)

        def opened() -> Features:
            sources = [(lang, FEATURES), (lang, Portraits.NAME)]
            found = built.artifact(lang, FEATURES) or built.derived(
                made, sources, built.manifest.seed
            )
            return Features(partial(built.portraits, lang), found)

        return built.keep((Features, lang), opened)

    def examples(self, lang: str, seed: int = 0) -> Examples:
        return Examples.of(self.corpus(lang).labels, self.features(lang).originals, seed)

    def options(self, lang: str) -> dict[str, Any]:
        """The classifier's, as the settings have them."""
        steps = self.workspace.chain().plans[lang].builders
        return next((dict(s.options) for s in steps if s.stage.name == classifier.name), {})

    def _learnt(self, lang: str) -> Artifact:
        stored = self.features(lang).basis if self.workspace.built.portraits(lang).documents else {}
        with progress(f"learning {self.field or 'the labels, which `textmine build` would store'}"):
            return trained(self.corpus(lang), stored, **self.options(lang))

    def _values(self, lang: str) -> list[str | None]:
        fields = self.workspace.select().fields
        field = fields[str(self.field)]
        if len(field.values) > MOST_CLASSES:
            raise UsageError(
                f"{field.name} has {len(field.values):,} values, and a classifier takes"
                f" {MOST_CLASSES} classes",
                "name another field",
            )
        values = field.column(fields.size)[fields.spans[lang]]
        return [v if v is None else label_of(v if isinstance(v, list) else [v]) for v in values]
