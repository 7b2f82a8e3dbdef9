"""The corpus's terms as its network of entities has them: merged, retyped and dropped."""

import numpy as np

from textmine.artifacts import Network
from textmine.toolkit.arrays import commonest, encode, summed
from textmine.toolkit.numbering import Coded
from textmine.toolkit.terms import NAMES

from .uses import Uses

# A spelling is one term, so it goes with an entity only if this share of its uses do.
_MOSTLY = 0.75


def entity_terms(uses: Uses, network: Network | None) -> tuple[Coded, Coded, dict[str, str | None]]:
    """Each type's spelling and kind, and for each name the one that its entity goes by.

    That is None for what is no name after all, unless it is a word that the corpus also has in
    lower case: then it is that word. Every entity's name is among the terms' values.
    """
    spellings, spelt, nodes = list(uses.spellings), uses.spelt.copy(), uses.nodes
    kind_names, kinds = uses.kind_names, uses.kinds.copy()
    for parted, text in [(n, network.names[n]) for n in network.parted] if network else ():
        spelt[nodes == parted] = len(spellings)
        spellings.append(text)
    rows = np.flatnonzero(np.array([k in NAMES for k in kind_names], bool)[kinds] | (nodes >= 0))
    held, node = np.unique(nodes[rows], return_inverse=True)
    facts = [
        (network.names[n], network.type(n)) if network and n >= 0 else None for n in held.tolist()
    ]
    names, name = encode([fact and fact[0] for fact in facts])
    types = ["NOUN" if not fact else fact[1] if fact[1] in NAMES else "PROPN" for fact in facts]
    kind_names, codes = encode([*kind_names, *types])
    kinds[rows] = codes[len(codes) - len(types) :][node]

    own, name, times = spelt[rows], name[node], uses.counts[rows]
    usual = commonest(own, name, len(spellings), times=times)
    total = summed(own, times, len(spellings))
    mostly = summed(own, times * (usual[own] == name), len(spellings)) >= _MOSTLY * total
    places = {spelling: place for place, spelling in enumerate(spellings)}
    leads, same = {}, np.arange(len(spellings), dtype=spelt.dtype)
    named = np.flatnonzero(total)
    for place, most, agree in zip(named.tolist(), usual[named].tolist(), mostly[named].tolist()):
        text = spellings[place]
        lead = names[most] if agree else text
        if lead is None and text.lower() in places:
            same[place] = places[text.lower()]
        else:
            leads[text] = lead
    spellings += [lead for lead in dict.fromkeys(leads.values()) if lead and lead not in places]
    return (spellings, same[spelt]), (kind_names, kinds), leads


def person_forms(uses: Uses, kinds: Coded) -> set[str]:
    """The folded forms that mostly stand for somebody."""
    people = np.array([kind == "PERSON" for kind in kinds[0]], bool)[kinds[1]]
    keys, key = encode(uses.folded_forms)
    lead = summed(key[uses.forms], np.where(people, uses.counts, -uses.counts), len(keys))
    return {keys[at] for at in np.flatnonzero(lead > 0).tolist()}
