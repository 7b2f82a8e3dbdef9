"""The corpus's terms as its network of entities has them: merged, retyped and dropped."""

import numpy as np

from textmine.api import Column, Corpus
from textmine.artifacts.network import corrected_columns
from textmine.toolkit.arrays import commonest, encode
from textmine.toolkit.terms import NAMES

# A spelling is one term, so it goes with an entity only if this share of its uses do.
_MOSTLY = 0.75


def entity_terms(corpus: Corpus) -> tuple[Column, Column, dict[str, str | None]]:
    """The columns `term` and `kind`, and for each name the one that its entity goes by.

    That is None for what is no name after all, unless it is a word that the corpus also has in
    lower case: then it is that word. Every entity's name is among the terms' values.
    """
    spellings, spelt, bounds = corrected_columns(corpus)("terms", "term")
    kind_names, kinds, _ = corpus.column("terms", "kind")
    network = corpus.network()
    nodes = network.term_nodes(corpus) if network else np.full(len(spelt), -1)
    rows = np.flatnonzero(np.array([k in NAMES for k in kind_names], bool)[kinds] | (nodes >= 0))
    held, node = np.unique(nodes[rows], return_inverse=True)
    facts = [
        (network.names[n], network.type(n)) if network and n >= 0 else None for n in held.tolist()
    ]
    names, name = encode([fact and fact[0] for fact in facts])
    types = ["NOUN" if not fact else fact[1] if fact[1] in NAMES else "PROPN" for fact in facts]
    kind_names, codes = encode([*kind_names, *types])
    kinds[rows] = codes[len(codes) - len(types) :][node]

    own, name = spelt[rows], name[node]
    usual = commonest(own, name, len(spellings))
    uses = np.bincount(own, minlength=len(spellings))
    agreeing = np.bincount(own[usual[own] == name], minlength=len(spellings))
    places = {spelling: place for place, spelling in enumerate(spellings)}
    leads, same = {}, np.arange(len(spellings), dtype=spelt.dtype)
    for place in np.flatnonzero(uses).tolist():
        text = spellings[place]
        lead = names[usual[place]] if agreeing[place] >= _MOSTLY * uses[place] else text
        if lead is None and text.lower() in places:
            same[place] = places[text.lower()]
        else:
            leads[text] = lead
    spellings += [lead for lead in dict.fromkeys(leads.values()) if lead and lead not in places]
    return Column(spellings, same[spelt], bounds), Column(kind_names, kinds, bounds), leads
