"""Bringing a workspace up to date: add or remove documents, and rebuild what that makes stale."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from textmine.api import Artifact, Changes, Skipped
from textmine.errors import InputError, PluginError, WorkspaceError, choices
from textmine.host import Host
from textmine.output.progress import progress
from textmine.pipeline.annotation import Chain
from textmine.pipeline.building import Building
from textmine.pipeline.inputs import Incoming
from textmine.pipeline.reconcile import reconcile
from textmine.pipeline.settings import read_settings
from textmine.pipeline.shelving import Shelver, text_digest
from textmine.store.catalogue import Entry, pack_catalogue
from textmine.store.folder import SETTINGS, Folder, Manifest
from textmine.store.objects import content_digest, digest


@dataclass(frozen=True)
class Edit:
    """What is to change. `lang` is the language of the arriving items, if the user named it."""

    items: Iterable[Incoming | Skipped]
    remove: Sequence[str]
    labels: Mapping[str, str | None]
    bases: Mapping[str, Artifact | None]
    lang: str | None
    retrain: bool


def update(folder: Folder, host: Host, edit: Edit, workers: int, seed: int | None) -> None:
    """Until this succeeds, readers see the workspace as it was."""
    folder.manifest()  # A newer format is refused before anything in the folder is touched.
    with folder.writing():
        before = folder.manifest() or Manifest()
        seed = before.seed if seed is None else seed
        chain = Chain(host, read_settings(folder.path / SETTINGS, host.stages), seed)
        bases = _imported(folder, before.bases, edit.bases)
        old = _edited(folder.entries(before), edit)
        stale = {
            code
            for code, built in before.languages.items()
            if built.chain != chain.plans[host.language(code).code].chain
        }
        shelver = Shelver(folder, chain, (entry for entry in old if entry.lang not in stale))
        shelver.want_again(entry for entry in old if entry.lang in stale)
        skipped: list[Skipped] = []
        arrivals = list(_arrivals(edit.items, old, chain, edit.lang, shelver, skipped))
        if skipped and not arrivals:
            first = skipped[0]
            raise InputError(
                f"no documents found; {len(skipped)} skipped, first {first.id}: {first.reason}",
                "check the files; --lang overrides the detected language",
            )
        if not (arrivals or bases or before.catalogue):
            raise InputError("no documents found", "name files that hold text")
        for code in sorted({entry.lang for entry in (*old, *arrivals)} - set(bases)):
            if base := host.language(code).base:
                base.fetch()
        shelver.annotate(workers)

        merged = reconcile(old, _survivors(old, arrivals, shelver, skipped))
        entries = list(merged.entries.values())
        shelver.want_again(e for e in entries if e.variant != chain.plans[e.lang].variant(e.label))
        shelver.annotate(workers)
        _survivors(entries, (), shelver, skipped)
        shelver.place(entries)
        catalogue = f"catalogue-{digest(repr(entries))}"
        folder.put(catalogue, pack_catalogue(entries))
        languages, building = {}, Building(folder, chain, workers, edit.retrain)
        for code in sorted({entry.lang for entry in entries}):
            held = [entry for entry in entries if entry.lang == code]
            languages[code] = building.language(
                code, held, bases.get(code), before.languages.get(code)
            )
        updated, removed = merged.updated + len(edit.labels), len(set(edit.remove))
        last_build = {
            "changes": asdict(
                Changes(merged.added, updated, merged.unchanged, removed, shelver.annotated)
            ),
            "skipped": [[item.id, item.reason] for item in skipped],
            "renamed": merged.renamed,
        }
        report = f"report-{digest(last_build)}"
        folder.put(report, last_build)
        manifest = Manifest(
            catalogue=catalogue, report=report, seed=seed, bases=bases, languages=languages
        )
        folder.commit(manifest, {entry.shard for entry in entries})


def _imported(
    folder: Folder, before: Mapping[str, str], changes: Mapping[str, Artifact | None]
) -> dict[str, str]:
    bases = {code: key for code, key in before.items() if code not in changes}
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
    labels = {(entry.lang, entry.label.casefold()): entry.label for entry in entries if entry.label}
    return lambda lang, label: labels.setdefault((lang, label.casefold()), label) if label else None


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
    spell = _label_speller(old)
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
            label, given = spell(code, item.label), item.id if item.named else ""
            entry = Entry(
                item.id, code, label, key, item.source, given, chain.plans[code].variant(label)
            )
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
