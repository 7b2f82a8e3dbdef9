"""Bringing a workspace up to date: add or remove documents, and rebuild what that makes stale."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from textmine.api import Artifact, Changes, Skipped, Source
from textmine.artifacts.fields import label_of, labels_in
from textmine.errors import InputError, PluginError, WorkspaceError
from textmine.host import Host
from textmine.pipeline.arrivals import Arrivals, Speller
from textmine.pipeline.building import Building
from textmine.pipeline.chain import Chain
from textmine.pipeline.dispatch import Dispatcher
from textmine.pipeline.draft import Draft, rows_of
from textmine.pipeline.mapping import Mapper
from textmine.pipeline.own_dates import with_dates
from textmine.pipeline.parallel_build import Work, build_languages
from textmine.pipeline.recovery import RECOVERED, home_of, last_build, salvage
from textmine.pipeline.settings import read_settings
from textmine.pipeline.shard_writer import ShardWriter, trimmed
from textmine.store.catalogue import Catalogue
from textmine.store.folder import SETTINGS, Folder
from textmine.store.manifest import FORMAT, Manifest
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
    asked = edit.add or edit.remove or edit.labels or edit.bases or edit.decisions
    with folder.writing(thorough=edit.retrain or not asked):
        before, stored = last_build(folder)
        seed = before.seed if seed is None else seed
        installed = folder.installed_stages()
        chain = Chain(host, read_settings(folder.inside(SETTINGS), host.stages, installed), seed)
        workers = chain.cores(workers, scheduler)
        bases = _imported(folder, before.bases, edit.bases)
        with closing(Dispatcher(chain, workers, scheduler, guarded=True)) as dispatcher:
            catalogue, report = _documents(folder, dispatcher, edit, before, stored, bases)
        if edit.add or edit.remove or before.format < FORMAT:
            catalogue = with_dates(catalogue)
        report["installed"] = sorted(installed | chain.stages_of(lambda plugin: plugin.installed))

        decisions = {**before.decisions, **edit.decisions}
        decisions = {topic: value for topic, value in decisions.items() if value is not None}
        manifest = Manifest(number=before.number + 1, seed=seed, bases=bases, decisions=decisions)
        work: dict[str, Work] = {}
        for code in sorted(
            {code for code, fault in catalogue.counts("lang", "fault") if not fault}
        ):
            held, previous = (c.without_fields().take(c.held(code)) for c in (catalogue, stored))
            work[code] = held, bases.get(code), before.languages.get(code), previous
        with closing(Mapper(folder, chain, workers, scheduler)) as mapper:
            building = Building(folder, chain, workers, edit.retrain, decisions, mapper)
            try:
                manifest.languages = build_languages(building, work)
            except PluginError:
                folder.abandon()
                raise
        for built in manifest.languages.values():
            built.labels = _by_class(built.labels)
        _publish(folder, manifest, catalogue, report)


def _documents(
    folder: Folder,
    dispatcher: Dispatcher,
    edit: Edit,
    before: Manifest,
    stored: Catalogue,
    bases: Mapping[str, str],
) -> tuple[Catalogue, dict[str, Any]]:
    """The documents after the edit, all in shards that are current, and what to report of it."""
    chain, draft = dispatcher.chain, Draft(stored, edit.remove)
    spell = _label_speller(stored)
    gone = set(edit.remove)
    labels = {id: label for id, label in edit.labels.items() if id not in gone}
    for entry in draft.open(rows_of(draft.stored, labels)).values():
        entry.label, entry.relabelled = spell(entry.lang, labels[entry.id]), True
    languages = set(draft.stored.distinct("lang"))
    for code in languages & before.languages.keys():
        chain.require(code, before.languages[code].stages, folder.installed_stages())
    shards = _shard_writer(folder, dispatcher, before, draft)
    arrivals = Arrivals(draft, chain, shards, edit.prune)
    if edit.add:
        arrivals.read(edit.add, edit.lang, spell)
    if not (arrivals.entries or bases or stored or before.catalogue):
        raise InputError("no documents found", "name files that hold text")
    for code in sorted(languages.union(entry.lang for entry in arrivals.entries) - set(bases)):
        if base := chain.host.language(code).base:
            base.fetch()
    shards.annotate()

    merged = arrivals.merge()
    shards.want_again(e for e in draft if e.variant != chain.plans[e.lang].variant(e.label))
    shards.annotate()
    shards.place(draft)
    set_aside = (Skipped(entry.id, entry.fault) for entry in draft if entry.fault)
    named = set(arrivals.skipped)
    skipped = [*arrivals.skipped, *(item for item in set_aside if item not in named)]
    updated = merged.updated + len(edit.labels)
    removed = len(gone) + len(merged.absent) * edit.prune
    changes = Changes(len(merged.new), updated, merged.unchanged, removed, shards.annotated)
    return trimmed(folder, draft.done(), stored), {
        "changes": asdict(changes),
        "skipped": [[item.id, item.reason] for item in skipped],
        "renamed": merged.renamed,
        "absent": [] if edit.prune else merged.absent,
    }


def _shard_writer(
    folder: Folder, dispatcher: Dispatcher, before: Manifest, draft: Draft
) -> ShardWriter:
    """One that holds the stored documents which are current, and wants the others."""
    host, plans, old = dispatcher.chain.host, dispatcher.chain.plans, draft.stored
    chains = {code: plans[host.language(code).code].chain for code in old.distinct("lang")}
    same = {code for code, built in before.languages.items() if built.chain == chains.get(code)}
    sound = old.where(folder.has, "shard")
    current = old.where(lambda lang, fault: lang in same and not fault, "lang", "fault")
    shards = ShardWriter(folder, dispatcher, old.take(sound & current))
    shards.want_again(draft.open(sound & ~current).values())
    if lost := draft.open(~sound):
        for entry, text in salvage(folder, [*lost.values()], host.readers):
            shards.want(entry, text)
    return shards


def _publish(folder: Folder, manifest: Manifest, entries: Catalogue, report: Artifact) -> None:
    manifest.home = home_of(folder) if any(entries.distinct("source")) else ""
    # What only the manifest has besides, for the day when both of its copies are lost.
    catalogue = {**entries.pack(), **{name: getattr(manifest, name) for name in RECOVERED}}
    key = content_digest(catalogue)
    manifest.catalogue, manifest.spare = f"catalogue-{key}", f"spare-{key}"
    manifest.report = f"report-{digest(report)}"
    folder.put(manifest.catalogue, catalogue)
    folder.put(manifest.spare, catalogue)
    folder.put(manifest.report, report)
    folder.commit(manifest, {*entries.distinct("shard")})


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


def _label_speller(entries: Catalogue) -> Speller:
    """Labels that differ only in case are one class of a language, spelt as it first was."""
    given = entries.counts("lang", "label")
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
