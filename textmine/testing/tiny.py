"""A workspace small enough to build for each test."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from textmine.api import Artifact, Source, language_data
from textmine.errors import PluginError
from textmine.host import BUILT_IN, Host
from textmine.store.folder import SETTINGS
from textmine.toolkit.lemma_vectors import NOUN, WordForms, lemma_vectors
from textmine.workspace import Workspace

_DIMENSIONS = 32


def tiny_workspace(path: Path, plugins: Sequence[str | Path] = ()) -> Workspace:
    """English goes through the light tier, and the base vectors are made up by topic."""
    host = Host(plugins)
    for plugin in host.plugins:
        if plugin.error:
            raise PluginError(f"plugin {plugin.name} failed to load: {plugin.error}")
    built_in = (
        item for plugin in host.plugins if plugin.origin == BUILT_IN for item in plugin.declares
    )
    needing_spacy = [item.name for item in built_in if getattr(item, "languages", None) == ("en",)]
    optional = [name for name, stage in host.stages.items() if stage.optional]
    path.mkdir(parents=True)
    (path / SETTINGS).write_text(
        f'disable = {needing_spacy}\nenable = {optional}\n\n[languages.en]\npipeline = ""\n'
    )
    data = language_data(Path(__file__).with_suffix(".toml"))
    records = [
        {"id": f"{lang}-{label}-{number}", "text": text, "label": label}
        for lang, topics in data.items()
        for label, topic in topics.items()
        for number, text in enumerate(topic["texts"], 1)
    ]
    bases = {
        lang: _base([topic["words"] for topic in topics.values()]) for lang, topics in data.items()
    }
    workspace = Workspace(path, plugins)
    workspace.change(Source(records), bases=bases, workers=1)
    return workspace


def _base(topics: Sequence[str]) -> Artifact:
    """A topic's words lie near each other, and nearest to those beside them in its list."""
    random, words, vectors = np.random.default_rng(0), [], []
    for topic in topics:
        centre, drift = random.normal(size=(2, _DIMENSIONS))
        for word in topic.split():
            drift = 0.8 * drift + 0.6 * random.normal(size=_DIMENSIONS)
            words.append(word)
            vectors.append(centre + drift)
    stock = WordForms(
        words, np.array(vectors, np.float32), np.full(len(words), 1e-4), [{w: 1.0} for w in words]
    )
    return lemma_vectors(
        stock,
        in_dictionary=lambda word: True,
        parts=lambda word: NOUN,
        offered=lambda word, share: True,
        obscene=["(?!)"],
        whitening=0,
    )
