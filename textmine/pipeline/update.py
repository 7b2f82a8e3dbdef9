"""Bringing a workspace up to date: add or remove documents, and rebuild what that makes stale."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from textmine.api import Artifact, Changes, Skipped, Source
from textmine.artifacts.fields import label_of, labels_in
from textmine.errors import InputError, PluginError, WorkspaceError
from textmine.host import Host
from textmine.ingest.fields import FieldTables
from textmine.ingest.incoming import Coverage
from textmine.ingest.inputs import read
from textmine.ingest.reconcile import Arrival, reconcile
from textmine.ingest.remembered import Remembered
from textmine.output.progress import progress
from textmine.pipeline.building import Building
from textmine.pipeline.chain import Chain
from textmine.pipeline.dispatch import Dispatcher
from textmine.pipeline.own_dates import give_dates
from textmine.pipeline.parallel_build import Work, build_languages
from textmine.pipeline.recovery import RECOVERED, home_of, last_build, reading_of, salvage
from textmine.pipeline.settings import read_settings
from textmine.pipeline.shard_writer import MEND, ShardWriter, text_digest
from textmine.store.catalogue import Entry, no_document, pack_catalogue
from textmine.store.folder import SETTINGS, Folder
from textmine.store.manifest import Manifest
from textmine.store.objects import content_digest, digest


@dataclass(frozen=True)
class Edit:
    """What is to change. `lang` is the language of the added documents, if the user named it."""

    add: Source | None
    remove: Sequence[str]
    labels: Mapping[str, str | None]
    bases: Mapping[str, Artifact | None]
    decisions: Mapping[str, Any]
    lang: str | None
    retrain: bool
    prune: bool


def update(
    folder: Folder, host: Host, edit: Edit, workers: int, seed: int | None, scheduler: str | None
) -> None:
    """Until this succeeds, readers see the workspace as it was."""
    with folder.writing(), ExitStack() as cleanup:
        before, stored = last_build(folder)
        seed = before.seed if seed is None else seed
        installed = folder.installed_stages()
        chain = Chain(host, read_settings(folder.inside(SETTINGS), host.stages, installed), seed)
        workers = chain.cores(workers, scheduler)
        bases = _imported(folder, before.bases, edit.bases)
        old = _edited(stored, edit)
        for code in {entry.lang for entry in old} & before.languages.keys():
            chain.require(code, before.languages[code].stages, installed)
        dispatcher = Dispatcher(chain, workers, scheduler, guarded=True)
        cleanup.callback(dispatcher.close)
        shards = _shard_writer(folder, dispatcher, before, old)
        skipped: list[Skipped] = []
        coverage = Coverage()
        arrivals = list(_arrivals(edit, old, chain, shards, coverage, skipped))
        pruning = edit.prune and any(coverage.lacks(entry.source) for entry in old)
        if skipped and not (arrivals or pruning):
            first = skipped[0]
            raise InputError(
                f"no documents found; {len(skipped)} skipped, first {first.id}: {first.reason}",
                "check the files; --lang overrides the detected language",
            )
        if not (arrivals or bases or stored or before.catalogue):
            raise InputError("no documents found", "name files that hold text")
        for code in sorted({entry.lang for entry in (*old, *arrivals)} - set(bases)):
            if base := host.language(code).base:
                base.fetch()
        shards.annotate()

        survivors = _survivors(arrivals, shards, coverage, skipped)
        merged = reconcile(old, survivors, coverage, shards.text_of, edit.prune)
        entries = list(merged.entries.values())
        shards.want_again(e for e in entries if e.variant != chain.plans[e.lang].variant(e.label))
        shards.annotate()
        shards.place(entries)
        give_dates(entries)
        named = set(skipped)
        skipped += [s for e in entries if e.fault and (s := Skipped(e.id, e.fault)) not in named]

        decisions = {**before.decisions, **edit.decisions}
        decisions = {topic: value for topic, value in decisions.items() if value is not None}
        manifest = Manifest(number=before.number + 1, seed=seed, bases=bases, decisions=decisions)
        work: dict[str, Work] = {}
        last = folder.entries(before.catalogue) if folder.has(before.catalogue) else []
        for code in sorted({entry.lang for entry in entries if not entry.fault}):
            held = [entry for entry in entries if entry.lang == code and not entry.fault]
            previous = [entry for entry in last if entry.lang == code and not entry.fault]
            built = (
                before.languages.get(code) if all(folder.has(e.shard) for e in previous) else None
            )
            work[code] = held, bases.get(code), built if previous else None, previous
        building = Building(folder, chain, workers, edit.retrain, decisions)
        try:
            manifest.languages = build_languages(building, work)
        except PluginError:
            folder.abandon()
            raise
        for built in manifest.languages.values():
            built.labels = _by_class(built.labels)
        updated = merged.updated + len(edit.labels)
        removed = len(set(edit.remove)) + len(merged.absent) * edit.prune
        changes = Changes(merged.added, updated, merged.unchanged, removed, shards.annotated)
        report = {
            "changes": asdict(changes),
            "skipped": [[item.id, item.reason] for item in skipped],
            "renamed": merged.renamed,
            "absent": [] if edit.prune else merged.absent,
            "installed": sorted(installed | chain.stages_of(lambda plugin: plugin.installed)),
        }
        _publish(folder, manifest, entries, report)


def _shard_writer(
    folder: Folder, dispatcher: Dispatcher, before: Manifest, old: list[Entry]
) -> ShardWriter:
    """One that holds the stored documents which are current, and wants the others."""
    host, plans = dispatcher.chain.host, dispatcher.chain.plans
    chains = {code: plans[host.language(code).code].chain for code in {e.lang for e in old}}
    same = {code for code, built in before.languages.items() if built.chain == chains.get(code)}
    sound = [entry for entry in old if folder.has(entry.shard)]
    shards = ShardWriter(folder, dispatcher, (e for e in sound if e.lang in same and not e.fault))
    shards.want_again(entry for entry in sound if entry.lang not in same or entry.fault)
    for entry, text in salvage(folder, [e for e in old if not folder.has(e.shard)], host.readers):
        shards.want(entry, text)
    return shards


def _publish(folder: Folder, manifest: Manifest, entries: list[Entry], report: Artifact) -> None:
    manifest.home = home_of(folder) if any(entry.source for entry in entries) else ""
    # What only the manifest has besides, for the day when both of its copies are lost.
    catalogue = {**pack_catalogue(entries), **{n: getattr(manifest, n) for n in RECOVERED}}
    key = content_digest(catalogue)
    manifest.catalogue, manifest.spare = f"catalogue-{key}", f"spare-{key}"
    manifest.report = f"report-{digest(report)}"
    folder.put(manifest.catalogue, catalogue)
    folder.put(manifest.spare, catalogue)
    folder.put(manifest.report, report)
    folder.commit(manifest, {entry.shard for entry in entries})


def _imported(
    folder: Folder, before: Mapping[str, str], changes: Mapping[str, Artifact | None]
) -> dict[str, str]:
    bases = {code: key for code, key in before.items() if code not in changes}
    for code, key in bases.items():
        if not folder.has(key):
            raise WorkspaceError(
                f"the imported {code} vectors are damaged",
                "import them again with `textmine vectors import`",
            )
    for code, artifact in changes.items():
        if artifact:
            bases[code] = f"vectors-{content_digest(artifact)}"
            folder.put(bases[code], artifact)
    return bases


def _edited(entries: list[Entry], edit: Edit) -> list[Entry]:
    """The stored documents, less those removed, with the user's labels."""
    known = {entry.id: entry for entry in entries}
    for id in (*edit.remove, *edit.labels):
        if id not in known:
            raise no_document(id, known)
    spell = _label_speller(entries)
    for id, label in edit.labels.items():
        known[id].label, known[id].relabelled = spell(known[id].lang, label), True
    doomed = set(edit.remove)
    return [entry for entry in entries if entry.id not in doomed]


def _label_speller(entries: Sequence[Entry]) -> Callable[[str, str | None], str | None]:
    """Labels that differ only in case are one class of a language, spelt as it first was."""
    given = dict.fromkeys((entry.lang, entry.label) for entry in entries)
    names = {(lang, name.casefold()): name for lang, label in given for name in labels_in(label)}

    @cache
    def spell(lang: str, label: str | None) -> str | None:
        return label_of(names.setdefault((lang, n.casefold()), n) for n in labels_in(label))

    return spell


def _by_class(labels: Mapping[str, int]) -> dict[str, int]:
    """From how many documents have each label to how many are in each class."""
    counts = Counter[str]()
    for label, count in labels.items():
        counts.update(dict.fromkeys(labels_in(label), count))
    return dict(counts.most_common())


def _arrivals(
    edit: Edit,
    old: Sequence[Entry],
    chain: Chain,
    shards: ShardWriter,
    coverage: Coverage,
    skipped: list[Skipped],
) -> Iterator[Arrival]:
    if not edit.add:
        return
    options, reading = edit.add, reading_of(edit.add)
    routed = {entry.digest: entry.lang for entry in old}
    spell = _label_speller(old)
    tables = FieldTables(old)
    with progress("reading") as advance:
        host = chain.host
        for item in read(edit.add, host.readers, host.writer_of, coverage, Remembered(old)):
            advance(1)
            if isinstance(item, Skipped):
                skipped.append(item)
                continue
            if not any(map(str.isalpha, item.text)):
                skipped.append(Skipped(item.id, "no words" if item.text.strip() else "empty"))
                continue
            key = text_digest(item.text)
            # A stored text may be this one from before it had a title.
            former = text_digest(item.body) if item.body and routed and key not in routed else key
            try:
                code = edit.lang or routed.get(former) or chain.route(item.text)
            except PluginError as error:
                skipped.append(Skipped(item.id, error.message))
                coverage.files[item.source] = False
                continue
            if code is None:
                skipped.append(Skipped(item.id, chain.foreign))
                continue
            if item.cells.options is not options:
                options, reading = item.cells.options, reading_of(item.cells.options)
            label, given = spell(code, item.label), item.id if item.named else ""
            entry = Arrival(item.id, code, label, key, item.source, given, reading)
            entry.whole, entry.blank = item.whole, item.blank
            entry.former = former if former != key and former in routed else None
            tables.add(entry, item.cells)
            shards.want(entry, item.text)
            yield entry
    tables.fill()


def _survivors(
    arrivals: Sequence[Arrival], shards: ShardWriter, coverage: Coverage, skipped: list[Skipped]
) -> list[Arrival]:
    """The arrivals that every stage could read."""
    failed = [
        Skipped(entry.id, shards.failures[entry.content])
        for entry in arrivals
        if entry.content in shards.failures
    ]
    if failed and len(failed) == len(arrivals):
        raise PluginError(f"{failed[0].id}: {failed[0].reason}", MEND)
    skipped += failed
    coverage.files.update((e.source, False) for e in arrivals if e.content in shards.failures)
    return [entry for entry in arrivals if entry.content not in shards.failures]
