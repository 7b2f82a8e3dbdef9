"""Generated from the built-in commands by `make reference`."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, Literal

from textmine.api import Input, Term
from textmine.api.results import Ranking, Result
from textmine.api.selection import Grouped
from textmine.host import Host
from textmine.plugins.classification.evaluation import Evaluation
from textmine.plugins.classification.labelling import Labelled
from textmine.plugins.classification.model import Prediction
from textmine.plugins.classification.session import ToLabel
from textmine.plugins.entities.commands import Connection, Entities
from textmine.plugins.entities.correcting import Corrections
from textmine.plugins.graph.colouring import Colouring
from textmine.plugins.graph.comparing import GraphComparison
from textmine.plugins.graph.structure import Core, Followers, GraphStats
from textmine.plugins.graph.writing import Embedding, Generated
from textmine.plugins.languages.russian.inflection import Inflection
from textmine.plugins.portraits.commands import Portrait
from textmine.plugins.portraits.comparing import Comparison, Comparisons
from textmine.plugins.portraits.key_terms import KeyTerms
from textmine.plugins.portraits.relating import Related
from textmine.plugins.questions.annotate import Annotation
from textmine.plugins.questions.associations.evaluation import Correlation, Ranks
from textmine.plugins.questions.associations.game import Position
from textmine.plugins.questions.associations.setting import Puzzle
from textmine.plugins.questions.associations.solving import Guesses, Solution
from textmine.plugins.questions.conversation.chatting import Opening
from textmine.plugins.questions.conversation.guidance import Help
from textmine.plugins.questions.conversation.reasons import Reasons
from textmine.plugins.questions.counting.concordance import Concordance
from textmine.plugins.questions.counting.counts import Counts
from textmine.plugins.questions.export.tables import Exported
from textmine.plugins.questions.geometry.abstraction import Hierarchy
from textmine.plugins.questions.geometry.axes import Difference, Placement
from textmine.plugins.questions.geometry.equations import Equation
from textmine.plugins.questions.geometry.maps import Map, Walk
from textmine.plugins.questions.geometry.relations import Distances, Opposites, Relation
from textmine.plugins.questions.geometry.sentences import Grammar
from textmine.plugins.questions.page.report import Report
from textmine.plugins.questions.passages.ask import Answer
from textmine.plugins.questions.passages.search import Found
from textmine.plugins.questions.passages.summary import Summary
from textmine.plugins.questions.showing import Shown
from textmine.plugins.questions.statistics.collocates import Sketch
from textmine.plugins.questions.statistics.frequent import FrequencyList
from textmine.plugins.questions.statistics.keywords import Keywords
from textmine.plugins.questions.words.meanings import Senses, Usage
from textmine.plugins.questions.words.neighbours import Odd, Similar, Similarity
from textmine.plugins.setup.corpus.summary import Status
from textmine.plugins.setup.extending import Plugins, Script
from textmine.plugins.setup.models import Models
from textmine.plugins.setup.scaffold import Scaffold
from textmine.plugins.themes.editing import Changed
from textmine.plugins.themes.results import Clusters
from textmine.plugins.tone.opinions import Opinions
from textmine.plugins.tone.texts import TextTone
from textmine.plugins.translation.commands import Translations
from textmine.plugins.translation.joining import Joined
from textmine.plugins.vectors.commands import Moved
from textmine.plugins.vectors.word2vec import Trained

class Methods:
    host: Host
    def __getattr__(self, name: str) -> Callable[..., Any]: ...
    def guess(
        self, *board: str | Iterable[str], lang: str | None = ..., top: int = ...
    ) -> Guesses: ...
    def play(
        self, *, alone: bool = ..., lang: str | None = ..., seed: int | None = ...
    ) -> Position: ...
    def puzzle(
        self,
        word: str | Term | None = ...,
        *,
        board: bool = ...,
        lang: str | None = ...,
        seed: int | None = ...,
    ) -> Puzzle: ...
    def solve(
        self,
        *clues: str | Term | Iterable[str | Term],
        method: Literal["agreement", "mean"] = ...,
        lang: str | None = ...,
        top: int = ...,
    ) -> Solution: ...
    def graph_colours(
        self,
        *inputs: Input | Iterable[Input],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        tags: bool = ...,
        out: str | PathLike[str] | None = ...,
        top: int = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
        label: str | None = ...,
        terms: bool = ...,
        stop_words: bool = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> Colouring: ...
    def graph_compare(
        self,
        *inputs: Input | Iterable[Input],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        out: str | PathLike[str] | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
        label: str | None = ...,
        terms: bool = ...,
        stop_words: bool = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> GraphComparison: ...
    def graph_core(
        self,
        *inputs: Input | Iterable[Input],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        k: int | None = ...,
        out: str | PathLike[str] | None = ...,
        top: int = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
        label: str | None = ...,
        terms: bool = ...,
        stop_words: bool = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> Core: ...
    def graph_follows(
        self,
        word: str,
        *inputs: Input | Iterable[Input],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        top: int = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
        label: str | None = ...,
        terms: bool = ...,
        stop_words: bool = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> Followers: ...
    def graph_generate(
        self,
        *inputs: Input | Iterable[Input],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        protocol: Literal["max-weight", "min-weight", "max-density", "min-density"] = ...,
        length: int = ...,
        count: int = ...,
        alpha: float = ...,
        beta: float = ...,
        seed: int | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
        label: str | None = ...,
        terms: bool = ...,
        stop_words: bool = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> Generated: ...
    def graph_stats(
        self,
        *inputs: Input | Iterable[Input],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        out: str | PathLike[str] | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
        label: str | None = ...,
        terms: bool = ...,
        stop_words: bool = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> GraphStats: ...
    def graph_vectorize(
        self,
        *inputs: Input | Iterable[Input],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        corpus: str | Iterable[str] | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
        label: str | None = ...,
        terms: bool = ...,
        stop_words: bool = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> list[Embedding]: ...
    def chat(
        self,
        *inputs: Input | Iterable[Input],
        lang: str | None = ...,
        top: int | None = ...,
        workers: int | None = ...,
        seed: int | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
    ) -> Opening: ...
    def help(self, *name: str | Iterable[str], lang: str | None = ...) -> Help: ...
    def build(
        self,
        *inputs: Input | Iterable[Input],
        lang: str | None = ...,
        workers: int | None = ...,
        seed: int | None = ...,
        retrain: bool = ...,
        prune: bool = ...,
        scheduler: str | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
    ) -> Status: ...
    def demo(
        self, *, lang: Literal["en", "ru"] = ..., workers: int | None = ..., seed: int | None = ...
    ) -> Opening: ...
    def export(
        self,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        out: str | PathLike[str] = ...,
        format: Literal["both", "csv", "jsonl", "xlsx"] = ...,
        top: int = ...,
        workers: int | None = ...,
        lang: str | None = ...,
    ) -> Exported: ...
    def remove(
        self,
        *ids: str | Iterable[str],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        workers: int | None = ...,
        lang: str | None = ...,
    ) -> Status: ...
    def report(
        self,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        out: str | PathLike[str] = ...,
        title: str | None = ...,
        seed: int | None = ...,
        workers: int | None = ...,
        lang: str | None = ...,
    ) -> Report: ...
    def status(self, *, verify: bool = ..., lang: str | None = ...) -> Status: ...
    def collocates(
        self,
        *word: str | Iterable[str],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        pos: str | None = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Sketch: ...
    def count(
        self,
        *term: str | Iterable[str],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        mean: str | None = ...,
        total: str | None = ...,
        share: str | Iterable[str] = ...,
        rank: Literal["most", "fewest", "highest", "lowest"] | None = ...,
        out: str | PathLike[str] | None = ...,
        top: int | None = ...,
        lang: str | None = ...,
    ) -> Counts: ...
    def frequent(
        self,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        pos: str | None = ...,
        type: str | None = ...,
        kind: Literal[
            "country",
            "city",
            "region",
            "airport",
            "company",
            "bank",
            "airline",
            "hashtag",
            "handle",
        ]
        | None = ...,
        function_words: bool = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> FrequencyList: ...
    def keywords(
        self,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        pos: str | None = ...,
        type: str | None = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Keywords: ...
    def clusters(
        self,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        count: int | None = ...,
        keep: bool = ...,
        top: int = ...,
        lang: str | None = ...,
        seed: int | None = ...,
    ) -> Clusters: ...
    def compare(
        self,
        a: str | None = ...,
        b: str | None = ...,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        file: str | PathLike[str] | Iterable[str | PathLike[str]] = ...,
        text: str | Iterable[str] = ...,
        term: str | Iterable[str] = ...,
        label: str | Iterable[str] = ...,
        against: str | Iterable[str] = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Comparison | Comparisons: ...
    def concordance(
        self,
        *word: str | Iterable[str],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Concordance | Grouped: ...
    def connection(
        self,
        a: str,
        b: str,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        lang: str | None = ...,
    ) -> Connection: ...
    def entities(
        self,
        name: str | None = ...,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        type: str | None = ...,
        out: str | PathLike[str] | None = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Entities: ...
    def label(
        self,
        id: str | None = ...,
        name: str | None = ...,
        *others: str | Iterable[str],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        add: bool = ...,
        clear: bool = ...,
        table: str | PathLike[str] | None = ...,
        id_column: str | None = ...,
        label_column: str | None = ...,
        next: bool = ...,
        top: int = ...,
        seed: int | None = ...,
        workers: int | None = ...,
        lang: str | None = ...,
    ) -> Labelled | ToLabel: ...
    def names_corrections(self, *, lang: str | None = ...) -> Corrections: ...
    def names_drop(
        self, name: str, *, lang: str | None = ..., workers: int | None = ...
    ) -> Corrections: ...
    def names_merge(
        self, name: str, into: str, *, lang: str | None = ..., workers: int | None = ...
    ) -> Corrections: ...
    def names_retype(
        self, name: str, type: str, *, lang: str | None = ..., workers: int | None = ...
    ) -> Corrections: ...
    def names_split(
        self,
        alias: str,
        name: str | None = ...,
        *,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> Corrections: ...
    def names_undo(
        self, number: int | None = ..., *, workers: int | None = ..., lang: str | None = ...
    ) -> Corrections: ...
    def portrait(
        self,
        id: str | None = ...,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        term: str | Term | None = ...,
        label: str | None = ...,
        file: str | PathLike[str] | None = ...,
        text: str | None = ...,
        depth: int = ...,
        width: int | None = ...,
        out: str | PathLike[str] | None = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Portrait: ...
    def related(
        self,
        id: str | None = ...,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        file: str | PathLike[str] | None = ...,
        text: str | None = ...,
        term: str | None = ...,
        label: str | None = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Related: ...
    def show(self, id: str, *, lang: str | None = ...) -> Shown: ...
    def theme_label(
        self, theme: str, name: str | None = ..., *, lang: str | None = ...
    ) -> Changed: ...
    def theme_rename(self, theme: str, name: str, *, lang: str | None = ...) -> Changed: ...
    def theme_reset(self, *, lang: str | None = ...) -> Changed: ...
    def theme_split(self, theme: str, *, count: int = ..., lang: str | None = ...) -> Changed: ...
    def abstractness(
        self,
        *words: str | Term | Iterable[str | Term],
        method: Literal["default", "notebook", "axis"] = ...,
        model: str | None = ...,
        lang: str | None = ...,
    ) -> Ranking: ...
    def axis(
        self,
        first: str | Term,
        second: str | Term,
        *words: str | Term | Iterable[str | Term],
        out: str | PathLike[str] | None = ...,
        lang: str | None = ...,
    ) -> Placement: ...
    def difference(
        self,
        a: str | Term,
        b: str | Term,
        *,
        axes: str | None = ...,
        method: Literal["default", "notebook"] = ...,
        lang: str | None = ...,
        top: int = ...,
    ) -> Difference: ...
    def distances(
        self, *, out: str | PathLike[str] | None = ..., lang: str | None = ..., seed: int = ...
    ) -> Distances: ...
    def equation(
        self,
        text: str = ...,
        *,
        word: str | None = ...,
        adjective: str | None = ...,
        noun: str | None = ...,
        method: Literal["default", "notebook"] = ...,
        lang: str | None = ...,
        top: int = ...,
    ) -> Equation | Ranking: ...
    def expand(
        self,
        *words: str | Term | Iterable[str | Term],
        kind: str | None = ...,
        method: Literal["default", "notebook", "mean"] = ...,
        lang: str | None = ...,
        top: int = ...,
    ) -> Ranking: ...
    def grammar(
        self,
        *sentences: str | Iterable[str],
        text: str | None = ...,
        first: str | None = ...,
        second: str | None = ...,
        method: Literal["default", "notebook", "neural"] = ...,
        model: str | None = ...,
        out: str | PathLike[str] | None = ...,
        lang: str | None = ...,
    ) -> Grammar: ...
    def hierarchy(
        self,
        *words: str | Term | Iterable[str | Term],
        method: Literal["default", "notebook"] = ...,
        model: str | None = ...,
        out: str | PathLike[str] | None = ...,
        lang: str | None = ...,
    ) -> Hierarchy: ...
    def map(
        self,
        *words: str | Term | Iterable[str | Term],
        out: str | PathLike[str] | None = ...,
        top: int = ...,
        seed: int = ...,
        lang: str | None = ...,
    ) -> Map: ...
    def opposite(
        self, word: str | Term, *, lang: str | None = ..., top: int = ...
    ) -> Opposites: ...
    def relation(
        self,
        a: str | Term,
        b: str | Term,
        *,
        method: Literal["default", "notebook"] = ...,
        lang: str | None = ...,
    ) -> Relation: ...
    def shift(
        self,
        word: str | Term,
        *,
        by: str,
        strength: float = ...,
        keep: bool = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Ranking: ...
    def walk(
        self,
        a: str | Term,
        b: str | Term | None = ...,
        *,
        steps: int = ...,
        method: Literal["default", "notebook"] = ...,
        out: str | PathLike[str] | None = ...,
        seed: int | None = ...,
        lang: str | None = ...,
    ) -> Walk: ...
    def evaluate_analogies(self, file: str | PathLike[str], *, lang: str | None = ...) -> Ranks: ...
    def evaluate_classifier(
        self,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        folds: int = ...,
        curve: bool = ...,
        top: int = ...,
        classifier: str | None = ...,
        label_field: str | None = ...,
        seed: int | None = ...,
        lang: str | None = ...,
    ) -> Evaluation: ...
    def evaluate_pairs(
        self, file: str | PathLike[str], *, lang: str | None = ...
    ) -> Correlation: ...
    def evaluate_puzzles(
        self,
        file: str | PathLike[str],
        *,
        method: Literal["agreement", "mean"] = ...,
        out: str | PathLike[str] | None = ...,
        lang: str | None = ...,
    ) -> Ranks: ...
    def ask(
        self,
        *question: str | Iterable[str],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Answer: ...
    def search(
        self,
        *query: str | Iterable[str],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        top: int = ...,
        context: int = ...,
        documents: bool = ...,
        lang: str | None = ...,
    ) -> Found: ...
    def summary(
        self,
        id: str | None = ...,
        *,
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        term: str | None = ...,
        speaker: str | None = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Summary: ...
    def mcp(self, *, lang: str | None = ...) -> Result: ...
    def serve(
        self,
        *,
        port: int | None = ...,
        host: str = ...,
        allow_host: str | Iterable[str] = ...,
        public: bool = ...,
        browser: bool = ...,
        lang: str | None = ...,
    ) -> Result: ...
    def completion(
        self, shell: Literal["bash", "zsh", "fish"], *, lang: str | None = ...
    ) -> Script: ...
    def models(self, *, lang: str | None = ...) -> Models: ...
    def models_fetch(self, *names: str | Iterable[str], lang: str | None = ...) -> Models: ...
    def models_remove(self, *names: str | Iterable[str], lang: str | None = ...) -> Models: ...
    def plugins_list(self, *, lang: str | None = ...) -> Plugins: ...
    def plugins_new(self, name: str, *, lang: str | None = ...) -> Scaffold: ...
    def annotate(
        self,
        *inputs: Input | Iterable[Input],
        lang: str | None = ...,
        workers: int | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
    ) -> list[Annotation]: ...
    def classify(
        self,
        *inputs: Input | Iterable[Input],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        labels: str | Iterable[str] = ...,
        stored: bool = ...,
        unlabelled: bool = ...,
        label_field: str | None = ...,
        classifier: str | None = ...,
        lang: str | None = ...,
        workers: int | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
    ) -> list[Prediction]: ...
    def inflect(
        self,
        words: str,
        *,
        case: str | None = ...,
        number: str | None = ...,
        lang: str | None = ...,
    ) -> Inflection: ...
    def terms(
        self,
        *inputs: Input | Iterable[Input],
        top: int = ...,
        lang: str | None = ...,
        workers: int | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
    ) -> list[KeyTerms]: ...
    def tone(
        self,
        *inputs: Input | Iterable[Input],
        where: str | Iterable[str] = ...,
        by: str | None = ...,
        term: str | Iterable[str] = ...,
        sentences: bool = ...,
        top: int | None = ...,
        lang: str | None = ...,
        workers: int | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        split: Literal["chapters", "paragraphs", "none"] | None = ...,
        text_column: str | Iterable[str] = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
        date_order: Literal["dmy", "mdy", "ymd"] | None = ...,
        decimal_mark: Literal["point", "comma"] | None = ...,
    ) -> list[TextTone] | Opinions: ...
    def train(
        self,
        file: str | PathLike[str],
        *,
        out: str | PathLike[str],
        vocabulary: str | PathLike[str] | None = ...,
        encoding: str | None = ...,
        lang: str | None = ...,
        workers: int | None = ...,
        seed: int | None = ...,
        trainer: Literal["fast", "skipgram", "cbow", "fasttext"] = ...,
        dim: int | None = ...,
        window: int | None = ...,
        negative: int = ...,
        epochs: int | None = ...,
        min_count: int = ...,
        sample: float = ...,
        preset: Literal["none", "paper"] = ...,
    ) -> Trained: ...
    def vectors_distil(
        self,
        *,
        model: str = ...,
        most: int = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> Moved: ...
    def vectors_export(
        self,
        file: str | PathLike[str] | None = ...,
        *,
        out: str | PathLike[str] | None = ...,
        format: Literal["word2vec", "binary", "glove", "fasttext", "navec", "rusvectores"]
        | None = ...,
        lang: str | None = ...,
    ) -> Moved: ...
    def vectors_import(
        self,
        file: str | PathLike[str] | None = ...,
        *,
        source: str | None = ...,
        merge: bool = ...,
        most: int = ...,
        reset: bool = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> Moved: ...
    def vectors_join(
        self,
        file: str | PathLike[str] | None = ...,
        *,
        to: str | None = ...,
        reset: bool = ...,
        lang: str | None = ...,
    ) -> Joined: ...
    def analogy(
        self,
        a: str | Term,
        b: str | Term,
        c: str | Term,
        *,
        keep: bool = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Ranking: ...
    def odd(self, *words: str | Term | Iterable[str | Term], lang: str | None = ...) -> Odd: ...
    def senses(self, word: str | Term, *, top: int = ..., lang: str | None = ...) -> Senses: ...
    def similar(self, word: str | Term, *, top: int = ..., lang: str | None = ...) -> Similar: ...
    def similarity(self, a: str | Term, b: str | Term, *, lang: str | None = ...) -> Similarity: ...
    def translate(
        self,
        *word: str | Iterable[str],
        to: str | None = ...,
        lang: str | None = ...,
        top: int = ...,
    ) -> Translations: ...
    def usage(self, word: str | Term, *, lang: str | None = ..., top: int = ...) -> Usage: ...
    def why(
        self, *words: str | Term | Iterable[str | Term], lang: str | None = ..., top: int = ...
    ) -> Reasons: ...
