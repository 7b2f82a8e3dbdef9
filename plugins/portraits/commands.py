"""The `portrait` command."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

from textmine.api import (
    VIEW_ONLY,
    DocumentId,
    Effect,
    Joined,
    Lang,
    Limits,
    Ref,
    Result,
    Say,
    Selection,
    Term,
    Top,
    Tree,
    UsageError,
    View,
    Workspace,
    command,
    require,
)
from textmine.artifacts.portraits import DEPTH, WIDTH, Portraits
from textmine.toolkit.files import check_output
from textmine.toolkit.neighbours import tree_size

from .drawing import FORMATS, Branch, write_portrait
from .subjects import Subject, Subjects

File = Annotated[Path | None, "A file that need not be in the workspace."]
Text = Annotated[str | None, "A text given here."]
Label = Annotated[str | None, "A class of documents."]
_MOST_BRANCHES, _LARGEST_TREE, _QUICK_BRANCHES = 2_000_000, 2_000, 1_500


@dataclass(frozen=True)
class Portrait(Result):
    """With --term, `parts` are its own words and `phrases` hold it: neither are neighbours."""

    terms: list[Branch]
    title: str = field(default="", metadata=VIEW_ONLY, repr=False)
    written: Path | None = field(default=None, metadata=VIEW_ONLY, repr=False)
    parts: list[str] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)

    def view(self) -> Iterator[View]:
        if self.written:
            yield Say(f"wrote {self.written}")
            return
        trees = [_tree(branch) for branch in self.terms]
        alone = len(trees) == 1 and trees[0].label == self.title
        yield Tree(self.title, None, trees[0].branches if alone else trees)
        for name, terms in ("its parts: ", self.parts), ("in phrases: ", self.phrases):
            if terms:
                yield Say(Joined([name, Joined.terms(terms)]), "quiet")


def _tree(branch: Branch) -> Tree:
    return Tree(
        Ref.to_term(branch.term), branch.weight, [_tree(other) for other in branch.neighbours]
    )


@command(section="Documents", says=Path(__file__).parent, reads="workspace")
def portrait(
    workspace: Workspace,
    selection: Selection,
    id: DocumentId | None = None,
    *,
    term: Annotated[Term | None, "A word, name or phrase."] = None,
    label: Label = None,
    file: File = None,
    text: Text = None,
    depth: Annotated[int, "Levels of neighbours below the terms.", Limits(0, 6)] = DEPTH,
    width: Annotated[
        int | None, "Neighbours of each term. Without it, 3; of --term, 6.", Limits(1)
    ] = None,
    out: Annotated[
        Path | None, "Write it to a .json, .graphml, .svg or .png file.", Effect.WRITES_FILES
    ] = None,
    top: Top = 10,
    lang: Lang = None,
) -> Portrait:
    """Show significant terms, their neighbours, and the neighbours of those.

    With no argument the portrait is the whole corpus's, or that of the documents of --where.
    """
    if sum(item is not None for item in (id, term, label, file, text)) > 1:
        raise UsageError(
            "a portrait has one subject", "give an id, --term, --label, --file or --text"
        )
    if selection.title and term:
        raise UsageError(
            "a term's neighbours come from the whole corpus, so --where and --by cannot apply",
            "portray the documents with --where mentions=TERM, or try `collocates`",
        )
    if selection.title and (id, file, text) != (None, None, None):
        raise UsageError(
            "--where and --by do not apply to the portrait of one text",
            "leave out either them, or the id, --file or --text",
        )
    if out:
        check_output(out, FORMATS)
    subjects = Subjects(workspace, lang)
    named = subjects.named([id], [file], [text], [term.text if term else None])
    found = named[0] if named else subjects.selected(selection, label)
    if term:
        found[0].portraits.space.require_used(term)

    # Where there are several languages, they take turns.
    turns = zip_longest(*([subject.lang] * min(top, len(subject.terms.terms)) for subject in found))
    langs = [code for turn in turns for code in turn if code][:top]
    width = width or (min(top, 6) if term else WIDTH)
    size = tree_size(depth, width)
    if size > _LARGEST_TREE or len(langs) * size > _MOST_BRANCHES:
        raise UsageError(
            f"the portrait would have {size:,} terms under each of {len(langs):,}",
            f"lower --depth, --width or --top: the limits are {_LARGEST_TREE:,} under each"
            f" and {_MOST_BRANCHES:,} in all",
        )
    if len(langs) * size > _QUICK_BRANCHES:
        require(Effect.TAKES_LONG, f"a portrait of {len(langs) * size:,} terms")
    branches = [
        b for s in found for b in _branches(s, langs.count(s.lang), depth, width, bool(term))
    ]
    branches.sort(key=lambda branch: -branch.weight)
    apart = found[0].portraits.space.neighbours(term, width)[1:] if term else ()
    result = Portrait(branches, found[0].title, out, *([t.text for t, _ in some] for some in apart))
    if out:
        write_portrait(out, result.title, branches, result.as_dict())
    return result


def _branches(subject: Subject, top: int, depth: int, width: int, widely: bool) -> Iterator[Branch]:
    """A lone term's neighbours are sought `widely`, among all the words of the language."""
    portraits: Portraits = subject.portraits
    roots, weights = subject.terms.terms[:top], subject.terms.weights[:top].tolist()
    trees = (rows.tolist() for rows in portraits.shown(roots, depth, width, widely))
    for root, weight, below, closeness in zip(roots.tolist(), weights, *trees):
        placed = [Branch(portraits.text(root), weight)]
        for place, (term, near) in enumerate(zip(below, closeness)):
            placed.append(Branch(portraits.text(term), weight * near))
            if near > 0:
                placed[place // width].neighbours.append(placed[-1])
        yield placed[0]
