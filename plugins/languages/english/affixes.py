"""spaCy's way of splitting a run of non-spaces, by the rules of its model."""

from collections.abc import Mapping
from itertools import pairwise

from textmine.api import Artifact
from textmine.toolkit.memo import memoize
from textmine.toolkit.models import cached_pattern


class AffixSplitter:
    """Strips prefixes and suffixes down to a special case, an address, or a rest with infixes."""

    def __init__(self, rules: Artifact) -> None:
        self.special_cases: Mapping[str, list[str]] = rules["special_cases"]
        self._rule = memoize(lambda name: cached_pattern(rules["patterns"][name]))
        self._cut_up: dict[tuple[str, str], list[list[str]]] = {}
        for pieces in rules["cut_up_cases"]:
            self._cut_up.setdefault((pieces[0], pieces[1]), []).append(pieces)

    def __call__(self, run: str) -> list[str]:
        before, after, special = [], [], self.special_cases
        while run and run not in special and not run.isalpha():
            prefix = found[0] if (found := self._rule("prefix").match(run)) else ""
            rest = run[len(prefix) :]
            suffix = found[0] if (found := self._rule("suffix").search(rest)) else ""
            if prefix and rest in special:
                suffix = ""
            elif suffix and run[: -len(suffix)] in special:
                prefix = ""
            if not (prefix or suffix):
                break
            before.append(prefix)
            after.append(suffix)
            run = run[len(prefix) : len(run) - len(suffix)]
        tokens = list(filter(None, [*before, *self._inner(run), *after[::-1]]))
        return tokens if self._cut_up.keys().isdisjoint(pairwise(tokens)) else self._mended(tokens)

    def _inner(self, run: str) -> list[str]:
        if run in self.special_cases:
            return self.special_cases[run]
        if not run or run.isalpha():
            return [run]
        if "." in run and self._rule("url").match(run):
            return [run]
        cuts = [
            cut
            for infix in self._rule("infix").finditer(run)
            if infix.start()
            for cut in infix.span()
        ]
        return [run[first:stop] for first, stop in zip([0, *cuts], [*cuts, len(run)])]

    def _mended(self, tokens: list[str]) -> list[str]:
        """With the special cases that the affixes have cut up, as in "so:-)". The longest win."""
        found = [
            range(at, at + len(pieces))
            for at, pair in enumerate(pairwise(tokens))
            for pieces in self._cut_up.get(pair, ())
            if tokens[at : at + len(pieces)] == pieces
        ]
        kept, seen = [], set[int]()
        for span in sorted(found, key=len, reverse=True):
            if seen.isdisjoint(span):
                kept.append(span)
            seen.update(span)
        for span in sorted(kept, key=min, reverse=True):
            cut = slice(span.start, span.stop)
            tokens[cut] = self.special_cases["".join(tokens[cut])]
        return tokens
