"""The `clusters` command: the themes of the corpus, or of a selection."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from textmine.api import (
    Effect,
    Lang,
    Limits,
    Seed,
    Selection,
    TextmineError,
    Workspace,
    command,
    progress,
    require,
)

from .building import QUICK_DOCUMENTS, decide, themes_of
from .describing import described
from .finding import Finder, Themes
from .joining import joined
from .results import Clusters

Count = Annotated[int | None, "How many themes. Without it, a readable number.", Limits(1, 500)]


@command(section="Documents", says=Path(__file__).parent, reads="workspace")
def clusters(
    workspace: Workspace,
    selection: Selection,
    *,
    count: Count = None,
    keep: Annotated[
        bool,
        "Make these themes the field theme, in place of those that it has.",
        Effect.CHANGES_WORKSPACE | Effect.TAKES_LONG,
    ] = False,
    top: Annotated[int, "How many terms of each theme.", Limits(1)] = 10,
    lang: Lang = None,
    seed: Seed = None,
) -> Clusters:
    """Find the themes, each with its name, size, tone, typical sentences and course over time.

    They are the field theme. With --where, --count or another --seed they are found anew, and
    become the field only with --keep.
    """
    built = workspace.built
    codes = [code for code in selection.languages if built.portraits(code).documents]
    seed = built.manifest.seed if seed is None else seed
    usual = not count and seed == built.manifest.seed
    anew = [code for code in codes if not (usual and selection.mask(code).all())]
    if anew and len(selection) > QUICK_DOCUMENTS:
        require(Effect.TAKES_LONG, "clustering so many documents")

    def found_in(code: str) -> Themes | None:
        if code not in anew:
            return themes_of(built, code)
        with progress("finding the themes"):
            finder = Finder(built.corpus(code), selection.rows(code), seed, count)
            return finder.assign(finder.find(), built.languages[code].documents)

    found = {code: themes for code in codes if (themes := found_in(code)) and themes.themes}
    if not found:
        raise TextmineError("these documents have no terms", "see `textmine status`")
    found = joined(built, found, loosely=bool(count)) if anew else found
    if not keep:
        return described(workspace, selection, found, top, is_field=not anew)
    decide(workspace, {c: [replace(t, decided=True) for t in f.themes] for c, f in found.items()})
    return clusters.run(workspace, workspace.select(lang=lang), top=top)
