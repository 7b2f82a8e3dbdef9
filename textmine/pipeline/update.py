"""Bringing a workspace up to date: add or remove documents, and rebuild what that makes stale."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from textmine.api import BASE, LABELS, Changes, Skipped
from textmine.errors import InputError, PluginError, TextmineError, WorkspaceError, choices
from textmine.host import Host
from textmine.output.progress import progress
from textmine.pipeline.annotation import Chain
from textmine.pipeline.corpus import StoredCorpus
from textmine.pipeline.inputs import Incoming
from textmine.pipeline.reconcile import reconcile
from textmine.pipeline.settings import read_settings
from textmine.pipeline.shelving import Shelver, stored_texts, text_digest
from textmine.store.catalogue import Entry, pack_catalogue
from textmine.store.folder import SETTINGS, Built, Folder, Manifest
from textmine.store.objects import digest


def update(
    folder: Folder,
    host: Host,
    items: Iterable[Incoming | Skipped] = (),
    remove: Sequence[str] = (),
    *,
    lang: str | None = None,
    workers: int = 1,
    seed: int | None = None,
) -> None:
    """Until this succeeds, readers see the workspace as it was."""
    folder.manifest()  # A newer format is refused before anything in the folder is touched.
    with folder.writing():
        before = folder.manifest() or Manifest()
        seed = before.seed if seed is None else seed
        chain = Chain(host, read_settings(folder.path / SETTINGS, host.stages), seed)
        old = _without(folder.entries(before), remove)
        stale = {
            code
            for code, built in before.languages.items()
            if built.chain != chain.plans[host.language(code).code].chain
        }
        shelver = Shelver(folder, chain, (entry for entry in old if entry.lang not in stale))
        for content, text in stored_texts(folder, (entry for entry in old if entry.lang in stale)):
            shelver.want(content, text)
        skipped: list[Skipped] = []
        arrivals = list(_arrivals(items, old, chain, lang, shelver, skipped))
        for code in sorted({entry.lang for entry in (*old, *arrivals)}):
            if any(BASE in step.stage.requires for step in chain.plans[code].builders):
                host.language(code).base.fetch()
        shelver.annotate(workers)

        merged = reconcile(old, _survivors(old, arrivals, shelver, skipped))
        entries = list(merged.entries.values())
        if skipped and not arrivals:
            raise InputError(
                f"no documents found; {len(skipped)} skipped, first {skipped[0].id}: "
                f"{skipped[0].reason}",
                "build reads text, JSON Lines and CSV files; --lang overrides the language",
            )
        if not entries and not before.catalogue:
            raise InputError("no documents found", "name text, JSON Lines or CSV files")
        shelver.place(entries)
        catalogue = f"catalogue-{digest(repr(entries))}"
        folder.put(catalogue, pack_catalogue(entries))
        languages = {
            code: _build(folder, chain, code, [e for e in entries if e.lang == code], workers)
            for code in sorted({entry.lang for entry in entries})
        }
        changes = Changes(
            merged.added, merged.updated, merged.unchanged, len(set(remove)), shelver.annotated
        )
        last_build = {
            "changes": asdict(changes),
            "skipped": [[item.id, item.reason] for item in skipped],
            "renamed": merged.renamed,
        }
        report = f"report-{digest(last_build)}"
        folder.put(report, last_build)
        manifest = Manifest(catalogue=catalogue, report=report, seed=seed, languages=languages)
        folder.commit(manifest, {entry.shard for entry in entries})


def _without(entries: list[Entry], ids: Sequence[str]) -> list[Entry]:
    known, doomed = {entry.id for entry in entries}, set(ids)
    for id in ids:
        if id not in known:
            raise no_document(id, known)
    return [entry for entry in entries if entry.id not in doomed]


def no_document(id: str, known: Iterable[str]) -> WorkspaceError:
    from rapidfuzz import fuzz, process

    near = [name for name, *_ in process.extract(id[:500], list(known), scorer=fuzz.ratio, limit=3)]
    return WorkspaceError(
        f'no document has the id "{id[:200]}"',
        f"the nearest ids are {choices(id, near)}" if near else "build some documents first",
    )


def _arrivals(
    items: Iterable[Incoming | Skipped],
    old: Sequence[Entry],
    chain: Chain,
    lang: str | None,
    shelver: Shelver,
    skipped: list[Skipped],
) -> Iterator[Entry]:
    routed = {entry.digest: entry.lang for entry in old}
    # Labels that differ only in case are one class of a language, spelt as it first was.
    labels = {(entry.lang, entry.label.casefold()): entry.label for entry in old if entry.label}
    with progress("reading") as advance:
        for item in items:
            advance(1)
            if isinstance(item, Skipped):
                skipped.append(item)
                continue
            if not any(map(str.isalpha, item.text)):
                skipped.append(Skipped(item.id, "no words" if item.text.strip() else "empty"))
                continue
            key = text_digest(item.text)
            code = lang or routed.get(key) or chain.route(item.text)
            if code is None:
                skipped.append(Skipped(item.id, chain.foreign))
                continue
            label = item.label and labels.setdefault((code, item.label.casefold()), item.label)
            entry = Entry(item.id, code, label, key, item.source, item.id if item.named else "")
            shelver.want(entry.content, item.text)
            yield entry


def _survivors(
    old: Sequence[Entry], arrivals: Sequence[Entry], shelver: Shelver, skipped: list[Skipped]
) -> list[Entry]:
    """The arrivals that every stage could read. No stored document is given up."""
    failed = [entry for entry in arrivals if entry.content in shelver.failures]
    lost = [entry for entry in old if entry.content in shelver.failures]
    if lost or (failed and len(failed) == len(arrivals)):
        entry = (lost or failed)[0]
        raise PluginError(
            f"{entry.id}: {shelver.failures[entry.content]}",
            "mend the stage, or disable it in textmine.toml; the workspace is as it was",
        )
    skipped += [Skipped(entry.id, shelver.failures[entry.content]) for entry in failed]
    return [entry for entry in arrivals if entry.content not in shelver.failures]


def _build(folder: Folder, chain: Chain, code: str, entries: list[Entry], workers: int) -> Built:
    """Run the builders whose inputs have changed."""
    steps, language = chain.plans[code], chain.host.language(code)
    artifacts: dict[str, str] = {}
    corpus = StoredCorpus(folder, language, entries, artifacts, workers)
    texts = digest(code, steps.chain, [entry.digest for entry in entries])
    inputs = {LABELS: digest(corpus.labels), BASE: language.base.name}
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
