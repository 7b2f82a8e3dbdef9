"""Running a language's builders over its stored documents."""

from collections import Counter

from textmine.api import BASE, LABELS
from textmine.errors import PluginError, TextmineError
from textmine.output.progress import progress
from textmine.pipeline.annotation import Chain
from textmine.pipeline.corpus import StoredCorpus
from textmine.store.catalogue import Entry
from textmine.store.folder import Built, Folder
from textmine.store.objects import digest


def build_language(
    folder: Folder,
    chain: Chain,
    code: str,
    entries: list[Entry],
    imported: str | None,
    workers: int,
) -> Built:
    """Run the builders whose inputs have changed."""
    steps, language = chain.plans[code], chain.host.language(code)
    artifacts: dict[str, str] = {}
    corpus = StoredCorpus(folder, language, entries, artifacts, imported, workers)
    texts = digest(code, steps.chain, [entry.content for entry in entries])
    inputs = {
        LABELS: digest(corpus.labels),
        BASE: imported or (language.base and language.base.name),
    }
    summary = {}
    for step in steps.builders:
        stage, (name,) = step.stage, step.stage.provides
        key = inputs[name] = f"{name}-{digest(step.key, texts, [*map(inputs.get, stage.requires)])}"
        if not folder.has(key):
            with progress(f"{language.name}: {stage.name}", 1) as corpus.advance:
                try:
                    folder.put(key, step(corpus) or {})
                except (TextmineError, OSError):
                    raise
                except Exception as error:
                    raise PluginError(
                        f"stage {stage.name} failed: {type(error).__name__}: {error}",
                        "check its options in textmine.toml; the workspace is as it was",
                    ) from error
        artifacts[name] = key
        summary.update(folder.get(key).get("summary", {}))
    labels = dict(Counter(filter(None, corpus.labels)).most_common())
    return Built(len(entries), labels, steps.chain, artifacts, summary)
